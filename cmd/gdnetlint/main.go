// Command gdnetlint finds multiplayer mistakes in Godot projects.
package main

import (
	"os"
	"runtime/debug"
)

// gcPercent trades memory for speed: a run is short, and keeps most of what it allocates.
const gcPercent = 400

func main() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
