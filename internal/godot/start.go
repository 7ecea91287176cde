package godot

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// Options says how to run the engine.
type Options struct {
	Project string // The folder of project.godot.
	Home    string // Holds user://, editor settings and caches. It is made if need be. Empty means the user's own.
	Window  bool
	// Args are the engine's, UserArgs follow "--", and Env adds NAME=VALUE to this process's environment.
	Args, UserArgs, Env []string
	Stdin               bool // Whether Process.Stdin leads to the engine, which otherwise reads an empty input.
	// Line gets each line of standard output and error, in order, from one goroutine, and cut at 4 KiB.
	// The engine's output and Stop wait for it, so it must neither call Stop nor block for good.
	Line func(line string)
}

// Start runs the engine on a project.
func (e *Engine) Start(o Options) (*Process, error) {
	project, err := filepath.Abs(o.Project)
	if err != nil {
		return nil, err
	}
	command := exec.Command(e.Path)
	if !o.Window {
		command.Args = append(command.Args, "--headless")
	}
	command.Args = append(append(command.Args, "--path", project), o.Args...)
	if len(o.UserArgs) > 0 {
		command.Args = append(append(command.Args, "--"), o.UserArgs...)
	}
	command.Env = append(os.Environ(), o.Env...)
	if o.Home != "" {
		home, err := filepath.Abs(o.Home)
		if err != nil {
			return nil, err
		}
		if err := os.MkdirAll(home, 0o700); err != nil {
			return nil, fmt.Errorf("cannot make a home for the engine: %w", err)
		}
		for _, name := range homeVariables() {
			command.Env = append(command.Env, name+"="+home)
		}
	}
	return launch(command, o.Stdin, o.Line)
}

// homeVariables are those from which Godot takes its folders.
func homeVariables() []string {
	switch runtime.GOOS {
	case "windows":
		return []string{"APPDATA", "LOCALAPPDATA"}
	case "darwin":
		return []string{"HOME"}
	}
	// HOME stays, because a window needs ~/.Xauthority.
	return []string{"XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"}
}
