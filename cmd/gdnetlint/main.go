// Command gdnetlint finds multiplayer mistakes in Godot projects.
package main

import "os"

func main() {
	os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
