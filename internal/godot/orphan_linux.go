package godot

import "syscall"

// dieWithParent ends the engine even if the group's leader is killed along with this process.
func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }
