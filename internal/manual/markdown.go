package manual

import (
	"fmt"
	"path"
	"strings"

	"gdnetlint/rules"
)

const preamble = "<!-- Generated from the records in rules/ by `go test ./internal/manual -update`. -->\n\n" +
	"# Rules\n\n" +
	"`gdnetlint rules` lists these rules, and `gdnetlint explain RULE` prints one. The tests run every example.\n" +
	"In Godot's messages, a word in capitals stands for a name or a number.\n\n" +
	"| Severity | Meaning | By default |\n|---|---|---|\n" +
	"| error | The engine misbehaves whenever the code runs | Shown, and fails the run |\n" +
	"| warning | A bug in nearly every project that has it | Shown, and fails the run |\n" +
	"| note | Advice | Counted in the summary |\n\n" +
	"A finding can be milder than its rule when the harm is smaller.\n"

// Markdown returns the reference page for the rules.
func Markdown(all []*rules.Rule) string {
	var out strings.Builder
	out.WriteString(preamble)
	out.WriteString("\n## Index\n\n| Topic | Rule | Severity | Finds |\n|---|---|---|---|\n")
	groups := byTopic(all)
	for _, group := range groups {
		for _, rule := range group {
			fmt.Fprintf(&out, "| %s | [`%s`](#%[2]s) | %s | %s |\n", rule.Topic, rule.Name, rule.Severity, strings.ReplaceAll(summary(rule), "|", `\|`))
		}
	}
	for _, group := range groups {
		for _, rule := range group {
			writeMarkdownRule(&out, rule)
		}
	}
	return out.String()
}

func writeMarkdownRule(out *strings.Builder, rule *rules.Rule) {
	fmt.Fprintf(out, "\n## %s\n\n%s. Severity: %s.\n", rule.Name, rule.Summary, rule.Severity)
	for _, section := range sections(rule) {
		fmt.Fprintf(out, "\n### %s\n", section.title)
		if section.prose != "" {
			fmt.Fprintf(out, "\n%s\n", section.prose)
		}
		if len(section.messages) > 0 {
			writeFenced(out, "text", strings.Join(section.messages, "\n"))
		}
		for _, file := range section.files {
			fmt.Fprintf(out, "\n`%s`\n", file.Name)
			writeFenced(out, language(file.Name), string(file.Data))
		}
	}
}

func writeFenced(out *strings.Builder, language, text string) {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	fmt.Fprintf(out, "\n%s%s\n%s\n%[1]s\n", fence, language, strings.Trim(text, "\n"))
}

func language(name string) string {
	switch path.Ext(name) {
	case ".gd":
		return "gdscript"
	case ".cs":
		return "csharp"
	case ".tscn", ".tres", ".godot", ".cfg":
		return "ini"
	case ".sh":
		return "sh"
	}
	return "text"
}
