package main

import (
	"os"
	"strings"
	"testing"
)

func TestReadmeSampleIsRealOutput(t *testing.T) {
	t.Chdir("../..")
	readme, err := os.ReadFile("README.md")
	if err != nil {
		t.Fatal(err)
	}
	_, sample, _ := strings.Cut(strings.ReplaceAll(string(readme), "\r\n", "\n"), "```\n")
	sample, _, _ = strings.Cut(sample, "```")
	var out strings.Builder
	run([]string{"--format=text", "--color=never", "fixtures/demo"}, nil, &out, &out)
	// The blank line shows that the sample is a whole finding.
	if sample == "" || !strings.Contains(out.String(), sample+"\n") {
		t.Errorf("the README shows:\n%s\nbut the demo gives:\n%s", sample, &out)
	}
}
