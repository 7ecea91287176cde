//go:build unix && !linux

package godot

import "syscall"

// dieWithParent leaves it to the group's leader, since only Linux has a signal for it.
func dieWithParent(*syscall.SysProcAttr) {}
