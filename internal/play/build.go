package play

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"gdnetlint/internal/console"
	"gdnetlint/internal/model"
	"gdnetlint/internal/probe"
	"gdnetlint/internal/scratch"
	"gdnetlint/internal/trail"
)

// build is a project's scratch copy, with the probe fitted and the assets imported.
type build struct {
	*probe.Fitting
	game  *model.Game
	trail *trail.Trail
	copy  *scratch.Copy
}

func (s *session) prepare(game *model.Game) (_ *build, err error) {
	b := &build{game: game, trail: trail.Follow(game)}
	if b.Fitting, err = probe.Fit(game, b.trail, s.Scenario); err != nil {
		return nil, err
	}
	s.Progress("copying " + game.Name())
	if b.copy, err = scratch.Open(s.ctx, s.Folder(game), s.Engine.Path+s.Engine.Version); err != nil {
		return nil, err
	}
	if err := s.fill(b); err != nil {
		b.close()
		return nil, err
	}
	return b, nil
}

func (s *session) fill(b *build) error {
	if err := errors.Join(os.RemoveAll(b.copy.Spare()), os.Mkdir(b.copy.Spare(), 0o755)); err != nil {
		return fmt.Errorf("cannot make a folder for the peers' user://: %w", err)
	}
	kept, _ := filepath.Abs(s.Keep) // The working directory has been found before.
	needsImport, err := b.copy.Sync(b.Files, kept)
	if err != nil || !needsImport {
		return err
	}
	s.Progress("importing " + b.game.Name())
	home, err := b.newHome("import")
	if err != nil {
		return err
	}
	log := console.NewLog("import")
	if err := s.Engine.Import(s.ctx, b.copy.Dir(), home, log.Line); err != nil {
		return &NoSession{Reason: fmt.Sprintf("Godot could not import `%s`: %v", b.game.Name(), err), Details: lastWords(log)}
	}
	return b.copy.Imported()
}

// newHome makes a folder for one process's user://.
func (b *build) newHome(name string) (string, error) { return os.MkdirTemp(b.copy.Spare(), name) }

// close gives the copy back. What it cannot remove, the next run does.
func (b *build) close() {
	_ = os.RemoveAll(b.copy.Spare())
	_ = b.copy.Close()
}

// lastWords returns why a game did not load or crashed or, if it never said, the last that it printed.
func lastWords(log *console.Log) []string {
	const most = 3
	var lines []string
	for _, message := range log.Messages() {
		if (message.LoadFailure() || message.Kind == console.Crash) && len(lines) < most {
			lines = append(lines, "Godot printed: "+quote(message))
		}
	}
	if len(lines) > 0 {
		return lines
	}
	tail := slices.DeleteFunc(log.Tail(), func(line string) bool { return line == "" })
	for _, line := range tail[max(0, len(tail)-most):] {
		lines = append(lines, "Godot printed: "+line)
	}
	return lines
}

func quote(message console.Message) string {
	if len(message.Frames) == 0 {
		return message.Text
	}
	return fmt.Sprintf("%s (%s:%d)", message.Text, message.Frames[0].Res, message.Frames[0].Line)
}
