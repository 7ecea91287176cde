package report

import (
	"encoding/json"
	"io"
	"os"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/project"
	"gdnetlint/rules"
)

// ciReport has a warning with a fix of two edits, then an error, in a game below the repository's root.
func ciReport() *Report {
	at := locate("home/a b.gd", "é = «old»(1)\n")
	start := project.Location{File: at.File}
	r := reportOf(finding.Finding{
		Rule: "renamed", Severity: finding.Warning, Message: "a[0] is {old}", At: at,
		Fix: &finding.Fix{Title: "Rename it", Safe: true, Edits: []finding.Edit{{At: at, Text: "new"}, {At: start, Text: "var "}}},
	}, mismatch())
	r.InRepository = func(path string) string { return "game/" + r.Display(path) }
	r.Rules, r.Version = rules.All(), "v1.2.3"
	return r
}

const awkward = "::error::a,\n::error::b ##[error]c %0A \"d\" \x1b[2J"

func awkwardReport() *Report {
	at := locate(awkward, "#«#»[error] "+awkward)
	return reportOf(finding.Finding{
		Rule: "r", Severity: finding.Warning, Message: awkward, Help: awkward, Node: awkward, At: at,
		Related: []finding.Related{{At: at, Message: awkward}, {At: locate(awkward, ""), Message: awkward}},
		Fix:     &finding.Fix{Title: awkward, Edits: []finding.Edit{{At: at, Text: awkward}}},
	})
}

// expect compares the parts of a JSON output, each named by a dotted path, with JSON texts.
func expect(t *testing.T, write func(io.Writer, *Report) error, r *Report, parts map[string]string) {
	t.Helper()
	decode := func(text string) (value any) {
		if err := json.Unmarshal([]byte(text), &value); err != nil {
			t.Fatalf("%v in %s", err, text)
		}
		return value
	}
	document := decode(render(t, write, r))
	for path, want := range parts {
		got := document
		for step := range strings.SplitSeq(path, ".") {
			switch parent := got.(type) {
			case map[string]any:
				got = parent[step]
			case []any:
				index, _ := strconv.Atoi(step)
				got = parent[index]
			}
		}
		if !reflect.DeepEqual(got, decode(want)) {
			t.Errorf("%s: got %#v, want %s", path, got, want)
		}
	}
}

func TestGitHub(t *testing.T) {
	r := ciReport()
	want := "::error file=game/client/net.gd,line=21,endLine=21,col=6,endColumn=10,title=rpc-set-mismatch::the call runs another method" +
		"%0Ahelp: declare the same RPCs%0Asee game/server/net.gd:9: only the server has this%0Asee game/server/empty.gd:1: its base\n" +
		"::warning file=game/a b.gd,line=1,endLine=1,col=5,endColumn=8,title=renamed::a[0] is {old}\n\n" + render(t, writeText, r)
	if got := render(t, writeGitHub, r); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
	r = reportOf(finding.Finding{Rule: "r", Severity: finding.Note, Message: strings.Repeat("é", 5000), At: locate("a%,\r\n:", "«a\nb»")})
	r.MinSeverity = finding.Note
	want = "::notice file=a%25%2C%0D%0A%3A,line=1,endLine=2,title=r::" + strings.Repeat("é", 2046) + "...\n"
	if got := render(t, writeGitHub, r); !strings.HasPrefix(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestNoFormatForgesACommand(t *testing.T) {
	for _, format := range Formats() {
		got := render(t, format.Write, awkwardReport())
		if format.Name == "github" {
			var annotation string
			annotation, got, _ = strings.Cut(got, "\n")
			if !strings.HasPrefix(annotation, "::warning file=%3A%3Aerror%3A%3Aa%2C%0A%3A") || strings.Count(annotation, "%250A") < 2 {
				t.Errorf("annotation %q", annotation)
			}
		}
		for line := range strings.Lines(got) {
			if strings.HasPrefix(strings.TrimSpace(line), "::") || strings.Contains(line, "##[") || strings.Contains(line, "\x1b") {
				t.Errorf("%s writes %q", format.Name, line)
			}
		}
	}
}

func TestAwkwardPathsAndEditsSurvive(t *testing.T) {
	exact, err := json.Marshal(awkward)
	if err != nil {
		t.Fatal(err)
	}
	want, r := string(exact), awkwardReport()
	expect(t, writeJSON, r, map[string]string{"findings.0.location.path": want, "findings.0.message": want, "findings.0.fix.edits.0.text": want})
	expect(t, writeGitLab, r, map[string]string{"0.location.path": want})
	expect(t, writeRDJSON, r, map[string]string{"diagnostics.0.location.path": want, "diagnostics.0.suggestions.0.text": want})
	expect(t, writeSARIF, r, map[string]string{
		"runs.0.results.0.locations.0.physicalLocation.artifactLocation.uri": `"%3A%3Aerror%3A%3Aa,%0A%3A%3Aerror%3A%3Ab%20%23%23%5Berror%5Dc%20%250A%20%22d%22%20%1B%5B2J"`,
	})
}

func TestGitLab(t *testing.T) {
	r := ciReport()
	expect(t, writeGitLab, r, map[string]string{
		"0": `{"description": "a[0] is {old}", "check_name": "renamed", "severity": "major", "location": {"path": "game/a b.gd", "lines": {"begin": 1}},
			"fingerprint": "` + finding.Fingerprints(r.Findings, r.InRepository)[0] + `"}`,
		"1.severity": `"critical"`,
	})
}

func TestHiddenFindingsKeepTheirNumbers(t *testing.T) {
	note := mismatch()
	note.Severity = finding.Note
	r := reportOf(note, mismatch())
	expect(t, writeGitLab, r, map[string]string{"0.fingerprint": strconv.Quote(finding.Fingerprints(r.Findings, r.Display)[1])})
}

func TestRDJSON(t *testing.T) {
	r := ciReport()
	expect(t, writeRDJSON, r, map[string]string{
		"diagnostics.0": `{"message": "a[0] is {old}", "severity": "WARNING", "code": {"value": "renamed"},
			"location": {"path": "a b.gd", "range": {"start": {"line": 1, "column": 6}, "end": {"line": 1, "column": 9}}},
			"suggestions": [{"text": "var é = new", "range": {"start": {"line": 1, "column": 1}, "end": {"line": 1, "column": 9}}}]}`,
		"diagnostics.1.related_locations.0.location.range.start": `{"line": 9, "column": 6}`,
	})
	r.Findings[0].Fix.Edits[1].At = locate("home/other.gd", "")
	expect(t, writeRDJSON, r, map[string]string{"diagnostics.0.suggestions": "null"})
}

func TestSARIF(t *testing.T) {
	const change = "runs.0.results.1.fixes.0.artifactChanges.0."
	r := ciReport()
	expect(t, writeSARIF, r, map[string]string{
		"runs.0.tool.driver.version":             `"v1.2.3"`,
		"runs.0.tool.driver.rules.0.id":          strconv.Quote(r.Rules[0].Name),
		"runs.0.results.0.message.text":          `"the call runs another method\nhelp: declare the same RPCs\nsee: [only the server has this](1)\nsee: [its base](2)"`,
		"runs.0.results.0.relatedLocations.1.id": "2",
		"runs.0.results.1.message.text":          `"a[0] is {{old}}"`,
		"runs.0.results.1.partialFingerprints":   `{"gdnetlint/v1": "` + finding.Fingerprints(r.Findings, r.InRepository)[0] + `"}`,
		change + "artifactLocation.uri":          `"game/a%20b.gd"`,
		change + "replacements.0":                `{"deletedRegion": {"startLine": 1, "startColumn": 5, "endLine": 1, "endColumn": 8}, "insertedContent": {"text": "new"}}`,
	})
	expect(t, writeSARIF, reportOf(finding.Finding{Severity: finding.Error, At: locate("a", "a«b\r\nc»")}), map[string]string{
		"runs.0.results.0.locations.0.physicalLocation.region": `{"startLine": 1, "startColumn": 2, "endLine": 1, "endColumn": 3}`,
	})
}

func TestSARIFEscapesBracketsOnlyForLinks(t *testing.T) {
	for _, c := range []struct{ text, plain, linked string }{
		{`Array[int] in a\b`, `Array[int] in a\b`, `Array\[int\] in a\\b`},
		{`calls[0](1)`, `calls\[0\](1)`, `calls\[0\](1)`},
		{`a\[b\](1)`, `a\\\[b\\\](1)`, `a\\\[b\\\](1)`},
		{`open[{`, `open\[{{`, `open\[{{`},
	} {
		f := mismatch()
		f.Message, f.Help, f.Related = c.text, "", f.Related[:1]
		f.Related[0].Message = c.text
		expect(t, writeSARIF, reportOf(f), map[string]string{
			"runs.0.results.0.message.text":                    strconv.Quote(c.plain + "\nsee: [" + c.linked + "](1)"),
			"runs.0.results.0.relatedLocations.0.message.text": strconv.Quote(c.plain),
		})
	}
}

func TestSARIFMatchesTheSchema(t *testing.T) {
	path := os.Getenv("SARIF_SCHEMA")
	if path == "" {
		t.Skip("set SARIF_SCHEMA to the path of the SARIF 2.1.0 JSON schema to run this test")
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile(path)
	if err != nil {
		t.Fatal(err)
	}
	for name, r := range map[string]*Report{"empty": reportOf(), "full": ciReport(), "awkward": awkwardReport()} {
		document, err := jsonschema.UnmarshalJSON(strings.NewReader(render(t, writeSARIF, r)))
		if err == nil {
			err = schema.Validate(document)
		}
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestFixesAndBaseline(t *testing.T) {
	r := ciReport()
	r.Findings[1].Fix = &finding.Fix{Title: "Add the RPC"}
	r.Baselined, r.StaleBaseline = 3, 1
	got := render(t, writeText, r)
	for _, want := range []string{
		"\nfix: Rename it (--fix)\n", "\nfix: Add the RPC (--fix --unsafe-fixes)\n",
		": 1 error, 1 warning. The baseline hid 3 findings. 1 baseline entry is no longer needed (update with --write-baseline)." +
			" --fix would mend 1. --fix --unsafe-fixes would mend 2.\n",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
	expect(t, writeJSON, r, map[string]string{
		"summary.baselined": "3", "summary.stale_baseline": "1",
		"findings.0.fix.title": `"Rename it"`, "findings.0.fix.safe": "true",
		"findings.0.fix.edits.0": `{"text": "new", "location": {"path": "a b.gd", "line": 1, "column": 5, "end_line": 1, "end_column": 8}}`,
	})
}
