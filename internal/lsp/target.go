package lsp

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"gdnetlint/internal/baseline"
	"gdnetlint/internal/config"
	"gdnetlint/internal/discover"
	"gdnetlint/internal/disk"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/lint"
	"gdnetlint/internal/model"
	"gdnetlint/internal/overlay"
	"gdnetlint/internal/project"
	"gdnetlint/internal/who"
	"gdnetlint/rules"
)

// syntaxRule is left to the language's own server, which reports the same.
const syntaxRule = "syntax-error"

// target is what one run of the command line would check: a workspace folder, or the project of a file outside them.
type target struct {
	volume  *disk.Volume
	files   *trackedFS
	cache   *project.Cache
	options lint.Options

	baseline     *baseline.Baseline
	baselineName string
	// configured and analysed are cleared by whatever may change the settings or the findings.
	configured, analysed bool
	settingsErr          error
	// shown holds the troubles that the user has been told of, and that still last.
	shown []string

	findings []finding.Finding
	games    []*model.Game
	// answers holds who runs what, for the games of which the client has asked that.
	answers map[*model.Game]*who.Game
	gaps    []finding.Gap
	// failed is set if the check did not finish, so that gaps may be incomplete.
	failed bool
}

func newTarget(path, workDir string) (*target, error) {
	volume, err := disk.Open(filepath.VolumeName(path)+string(filepath.Separator), path)
	if err != nil {
		return nil, err
	}
	t := &target{volume: volume, files: newTrackedFS(volume.FS), cache: project.NewCache()}
	t.options = lint.Options{WorkDir: t.name(workDir), Paths: []string{t.name(path)}, Rules: rules.All(), Cache: t.cache}
	return t, nil
}

// openBeside lets the target's projects find their partners in the workspace folders.
func (t *target) openBeside(folders []folder) {
	for _, f := range folders {
		if name := t.name(f.path); name != "" && name != t.options.Paths[0] {
			t.options.Open = append(t.options.Open, name)
		}
	}
}

// name returns a path's name in the target's file system, or "" if it lies on another volume.
func (t *target) name(path string) string {
	if rest, ok := below(path, t.volume.Path(".")); ok {
		return filepath.ToSlash(rest)
	}
	return ""
}

// update checks the target if anything has changed, and returns the troubles that are new.
func (t *target) update(documents map[string]*document) []string {
	if t.analysed {
		return nil
	}
	if !t.configured {
		t.settingsErr = errors.Join(t.readConfig(), t.readBaseline())
	}
	t.options.Editing = nil
	for path := range documents {
		t.options.Editing = append(t.options.Editing, t.name(path))
	}
	result := t.check(t.withBuffers(documents))
	t.findings, t.games, t.configured, t.analysed = result.Findings, result.Games, true, true
	t.answers = map[*model.Game]*who.Game{}
	t.gaps, t.failed = result.Gaps, len(result.Failures) > 0
	var lasting, fresh []string
	for _, err := range append(result.Failures, t.settingsErr) {
		if err == nil {
			continue
		}
		lasting = append(lasting, err.Error())
		if !slices.Contains(t.shown, err.Error()) {
			fresh = append(fresh, err.Error())
		}
	}
	t.shown = lasting
	return fresh
}

// readConfig keeps the last good settings if it fails.
func (t *target) readConfig() error {
	settings, err := discover.Config(t.volume.FS, t.options.Paths)
	if problem, ok := errors.AsType[*config.Error](err); ok {
		problem.Path = t.volume.Path(problem.Path)
	}
	if err == nil {
		t.options.Config = settings
	}
	return err
}

// readBaseline keeps the last good baseline if it fails.
func (t *target) readBaseline() error {
	t.baselineName = cmp.Or(cmp.Or(t.options.Config, &config.Config{}).Baseline, baseline.Find(t.volume.FS, t.options.Paths[0]))
	if t.baselineName == "" {
		t.baseline = nil
		return nil
	}
	known, err := baseline.Load(t.volume.FS, t.baselineName)
	if err != nil {
		return fmt.Errorf("cannot read the baseline %s: %w", t.volume.Path(t.baselineName), err)
	}
	t.baseline = known
	return nil
}

func (t *target) withBuffers(documents map[string]*document) fs.FS {
	files := &overlay.FS{Base: t.files}
	for path, doc := range documents {
		if name := t.name(path); name != "" {
			files.Set(name, doc.analysed)
		}
	}
	return files
}

// check returns the findings that the user is to see.
func (t *target) check(fsys fs.FS) lint.Result {
	options := t.options
	options.FS = fsys
	result := lint.Run(options)
	result.Findings, _, _ = t.baseline.Split(result.Findings, baseline.Scope{})
	result.Findings = slices.DeleteFunc(result.Findings, func(found finding.Finding) bool { return found.Rule == syntaxRule })
	return result
}
