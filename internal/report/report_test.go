package report

import (
	"encoding/json"
	"errors"
	"io"
	"path"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/project"
)

// locate returns the part of text between « and ».
func locate(path, text string) project.Location {
	before, rest, _ := strings.Cut(text, "«")
	marked, after, _ := strings.Cut(rest, "»")
	return project.Location{File: &project.File{Path: path, Text: before + marked + after}, Start: len(before), End: len(before + marked)}
}

func reportOf(findings ...finding.Finding) *Report {
	return &Report{
		Findings: findings, Projects: 2, Scripts: 1, MinSeverity: finding.Warning, FailOn: finding.Warning,
		Display: func(path string) string { return strings.TrimPrefix(path, "home/") },
	}
}

func render(t *testing.T, write func(io.Writer, *Report) error, r *Report) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out, r); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func mismatch() finding.Finding {
	return finding.Finding{
		Rule: "rpc-set-mismatch", Severity: finding.Error, Message: "the call runs another method", Help: "declare the same RPCs",
		At: locate("home/client/net.gd", strings.Repeat("\n", 20)+"func «fire»(target: int) -> void:\n"),
		Related: []finding.Related{
			{At: locate("home/server/net.gd", strings.Repeat("\n", 8)+"func «chat»():\n"), Message: "only the server has this"},
			{At: locate("home/server/empty.gd", ""), Message: "its base"},
		},
	}
}

func TestText(t *testing.T) {
	want := `error[rpc-set-mismatch]: the call runs another method
  --> client/net.gd:21:6
   |
21 | func fire(target: int) -> void:
   |      ^^^^
  --> server/net.gd:9:6
   |
 9 | func chat():
   |      ---- only the server has this
  --> server/empty.gd
   = its base
help: declare the same RPCs

Checked 2 projects (1 script, 0 scenes): 1 error.
`
	r := reportOf(mismatch())
	if got := render(t, writeText, r); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
	r.Color = true
	colored := render(t, writeText, r)
	if plain := regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(colored, ""); colored == want || plain != want {
		t.Errorf("colour must add styles and change nothing else: %q", colored)
	}
}

func TestShort(t *testing.T) {
	want := "client/net.gd:21:6: error[rpc-set-mismatch]: the call runs another method\n"
	if got := render(t, writeShort, reportOf(mismatch(), finding.Finding{Severity: finding.Note})); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestExcerpt(t *testing.T) {
	repeat := strings.Repeat
	for name, test := range map[string]struct {
		source string
		want   excerpt
	}{
		"tabs":           {"\t\tf(«a,\tb»)", excerpt{"        f(a,    b)", 10, 7}},
		"wide":           {"名前 = «\"😀e\u0301\"»", excerpt{"名前 = \"😀e\u0301\"", 7, 5}},
		"BOM and CRLF":   {"\uFEFF«a» = 1\r\n", excerpt{"a = 1", 0, 1}},
		"inside the BOM": {"«»\uFEFFa", excerpt{"a", 0, 1}},
		"several lines":  {"x = «[1,\r\n2]»", excerpt{"x = [1,", 4, 3}},
		"line end":       {"if x\r«\n»", excerpt{"if x", 4, 1}},
		"file end":       {"if x:\n«»", excerpt{"", 0, 1}},
		"controls":       {"\x1b\u202e«x»", excerpt{"<U+001B><U+202E>x", 16, 1}},
		"long tail":      {"«x»" + repeat("b", 9000), excerpt{"x" + repeat("b", 116) + "...", 0, 1}},
		"long head":      {repeat("名", 9000) + "«x»", excerpt{"..." + repeat("名", 58) + "x", 119, 1}},
		"long both":      {repeat("a", 200) + "«x»" + repeat("b", 200), excerpt{"..." + repeat("a", 27) + "x" + repeat("b", 86) + "...", 30, 1}},
		"long mark":      {"a«" + repeat("x", 9000) + "»b", excerpt{"a" + repeat("x", 116) + "...", 1, 119}},
	} {
		if got := excerptOf(locate("a.gd", test.source)); got != test.want {
			t.Errorf("%s: got %+v, want %+v", name, got, test.want)
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const hostile = "\x1b[2J\r\x7f\u009b\u202e\u2028\xff"
	at := locate("a\nforged"+hostile, hostile+"«"+hostile+"»"+hostile)
	r := reportOf(finding.Finding{
		Severity: finding.Error, Message: "\nforged" + hostile, Help: hostile, Node: hostile, At: at,
		Related: []finding.Related{{At: at, Message: hostile}, {At: locate(hostile, ""), Message: hostile}},
	})
	for _, format := range Formats() {
		got := render(t, format.Write, r)
		unprintable := func(char rune) bool { return char != '\n' && (char < ' ' || char >= unicode.MaxASCII) }
		if strings.ContainsFunc(got, unprintable) || strings.Contains(got, "\nforged") {
			t.Errorf("%s lets controls through: %q", format.Name, got)
		}
	}
}

func firstFingerprint(r *Report) string { return finding.Fingerprints(r.Findings, r.Display)[0] }

func TestJSON(t *testing.T) {
	inScene := finding.Finding{Rule: "r", Severity: finding.Warning, Message: "é😀", Node: "A/B", At: locate("é.tscn", "é«a\nb»")}
	related := finding.Finding{Rule: "s", Severity: finding.Error, Help: "h", At: locate("a", ""), Related: []finding.Related{{At: locate("b", "«x»"), Message: "m"}}}
	for text, r := range map[string]*Report{
		`[]`: reportOf(finding.Finding{Severity: finding.Note, At: locate("a", "")}),
		`[{"rule": "r", "severity": "warning", "message": "é😀", "help": "", "node": "A/B", "related": [],
		   "location": {"path": "é.tscn", "line": 1, "column": 2, "end_line": 2, "end_column": 2}}]`: reportOf(inScene),
		`[{"rule": "s", "severity": "error", "message": "", "help": "h",
		   "location": {"path": "a", "line": 1, "column": 1, "end_line": 1, "end_column": 1},
		   "related": [{"message": "m", "location": {"path": "b", "line": 1, "column": 1, "end_line": 1, "end_column": 2}}]}]`: reportOf(related),
	} {
		var got, want any
		text = strings.Replace(text, `"rule":`, `"fingerprint": "`+firstFingerprint(r)+`", "rule":`, 1)
		text = `{"version": 1, "summary": {"projects": 2, "scripts": 1, "scenes": 0, "baselined": 0, "stale_baseline": 0, "gaps": []}, "findings": ` + text + `}`
		if err := errors.Join(json.Unmarshal([]byte(render(t, writeJSON, r)), &got), json.Unmarshal([]byte(text), &want)); err != nil {
			t.Fatal(err)
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got %v\nwant %v", got, want)
		}
	}
}

func TestSummary(t *testing.T) {
	note, warning, severe := finding.Finding{Severity: finding.Note}, finding.Finding{Severity: finding.Warning}, finding.Finding{Severity: finding.Error}
	for _, test := range []struct {
		findings            []finding.Finding
		minSeverity, failOn finding.Severity
		want                string
		fails               bool
	}{
		{nil, finding.Warning, finding.Warning, "no findings.", false},
		{[]finding.Finding{note, warning, severe, severe}, finding.Note, finding.Never, "2 errors, 1 warning, 1 note.", false},
		{[]finding.Finding{note, note}, finding.Warning, finding.Warning, "2 hidden notes (show with --min-severity note).", false},
		{[]finding.Finding{severe, note}, finding.Warning, finding.Warning, "1 error, 1 hidden note (show with --min-severity note).", true},
		{
			[]finding.Finding{warning}, finding.Error, finding.Warning,
			"1 hidden warning (show with --min-severity warning). Hidden findings count for --fail-on warning, so the run fails.", true,
		},
	} {
		r := reportOf(test.findings...)
		r.MinSeverity, r.FailOn = test.minSeverity, test.failOn
		if got, want := r.Summary(), "Checked 2 projects (1 script, 0 scenes): "+test.want; got != want || r.Fails() != test.fails {
			t.Errorf("got %q and fails = %t, want %q and %t", got, r.Fails(), want, test.fails)
		}
	}
}

func TestWriteErrorsAreReturned(t *testing.T) {
	reader, writer := io.Pipe()
	reader.Close()
	for _, format := range Formats() {
		if err := format.Write(writer, reportOf(mismatch())); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("%s returns %v", format.Name, err)
		}
	}
}

func TestNotesComeBeforeHelp(t *testing.T) {
	noted := finding.Finding{Rule: "r", Severity: finding.Error, Message: "m", Notes: []string{"host: lost"}, Help: "mend", At: locate("a", "«x»")}
	for _, format := range Formats() {
		var out strings.Builder
		if err := format.Write(&out, &Report{Findings: []finding.Finding{noted}, Display: path.Clean}); err != nil {
			t.Fatal(err)
		}
		note, help := strings.Index(out.String(), "host: lost"), strings.Index(out.String(), "mend")
		if help >= 0 && (note < 0 || note > help) {
			t.Errorf("%s has no note before the help:\n%s", format.Name, &out)
		}
	}
}
