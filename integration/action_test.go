package integration

import (
	"errors"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

func TestDocumentedWorkflows(t *testing.T) {
	requireTools(t, "git", "actionlint")
	repository := newSandbox(t)
	repository.run("git", "init")
	repository.write("action.yml", read(t, sourceRoot, "action.yml"))
	for _, workflow := range examples(t, "runs-on:") {
		// actionlint checks the inputs of an action only when it is local.
		local := strings.ReplaceAll(workflow, "OWNER/gdnetlint@REVISION", "./")
		repository.write(".github/workflows/documented.yml", workflow)
		repository.write(".github/workflows/local.yml", local)
		repository.run("actionlint")
	}
}

func TestActionScripts(t *testing.T) {
	requireTools(t, "bash")
	scripts := regexp.MustCompile(`run: \|\n((?: {8}.*\n)+)`).FindAllStringSubmatch(read(t, sourceRoot, "action.yml"), -1)
	if len(scripts) != 2 {
		t.Fatalf("action.yml has %d scripts, want one that builds and one that checks", len(scripts))
	}
	build, check := scripts[0][1], scripts[1][1]
	if strings.Contains(build+check, "${{") {
		t.Error("a script holds an expression; pass the value through env")
	}

	const folder = `-my "$game" *`
	job := newSandbox(t, "GITHUB_ACTION_PATH="+sourceDir(t), "RUNNER_TEMP="+t.TempDir())
	job.writeGame(folder)
	job.write(folder+"/client/lobby.gd", clientScript+godot3Call)
	job.run("env", "ACTION_REF=v1.2.3", "bash", "-eo", "pipefail", "-c", build)
	step := func(inputs ...string) (string, error) {
		return job.try("env", append(inputs, "bash", "-eo", "pipefail", "-c", check)...)
	}

	if output, err := step("INPUT_PATH=."); err == nil || !strings.Contains(output, "godot3-name") {
		t.Errorf("a finding must fail the step: %v\n%s", err, output)
	}
	if output, err := step("INPUT_PATH=.", "INPUT_ARGS=--disable\ngodot3-name\n"); err != nil {
		t.Errorf("args must disable the rule: %v\n%s", err, output)
	}
	paths := "INPUT_PATH=" + folder + "/server\n" + folder + "/client\n"
	const reportFile = "-new/folder/my report"
	if output, err := step(paths, "INPUT_FORMAT=sarif", "INPUT_FAIL_ON=never", "INPUT_OUTPUT="+reportFile); err != nil {
		t.Fatalf("fail-on must let the step pass: %v\n%s", err, output)
	}
	for _, want := range []string{`"ruleId": "godot3-name"`, `"version": "v1.2.3"`} {
		if report := read(t, job.dir, reportFile); !strings.Contains(report, want) {
			t.Errorf("the report lacks %s:\n%s", want, report)
		}
	}
	output, err := step(paths, "INPUT_OUTPUT=-new")
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != 2 || !strings.Contains(output, "cannot write the report") {
		t.Errorf("a report that cannot be written must not look like a finding: %v\n%s", err, output)
	}
}
