package godot

import (
	"context"
	"fmt"
)

// Import has the editor import a project's resources and list its classes, without which a game does not load.
// line may be nil.
func (e *Engine) Import(ctx context.Context, project, home string, line func(string)) error {
	// The editor's two servers cannot be turned off. Port 0 keeps them from the ports of the user's own editor.
	args := []string{"--import", "--lsp-port", "0", "--dap-port", "0"}
	process, err := e.Start(Options{Project: project, Home: home, Args: args, Line: line})
	if err != nil {
		return err
	}
	defer process.Stop()
	select {
	case <-process.Done():
	case <-ctx.Done():
		return ctx.Err()
	}
	switch code, crashed := process.Exit(); {
	case crashed:
		return fmt.Errorf("the engine crashed while importing the project (%v)", process.state)
	case code != 0:
		return fmt.Errorf("the engine could not import the project (%v)", process.state)
	}
	return nil
}
