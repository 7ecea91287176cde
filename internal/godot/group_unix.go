//go:build unix

package godot

import (
	"os"
	"os/exec"
	"syscall"
)

// group is a process group, which the terminal's Ctrl-C does not reach. Its leader is a shell that kills the group when
// its input closes, as it does however this process ends. That also reaches an engine behind a wrapper script.
type group struct{ leader *exec.Cmd }

func startGroup(command *exec.Cmd) (*group, error) {
	leader := exec.Command("/bin/sh", "-c", "read line; kill -s KILL 0")
	leader.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if _, err := leader.StdinPipe(); err != nil { // leader holds it open until Wait.
		return nil, err
	}
	if err := leader.Start(); err != nil {
		return nil, err
	}
	g := &group{leader}
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: leader.Process.Pid}
	dieWithParent(command.SysProcAttr)
	if err := command.Start(); err != nil {
		g.kill()
		return nil, err
	}
	return g, nil
}

// kill cannot hit a stranger, because the group's id stays taken until its leader is waited for.
func (g *group) kill() {
	_ = syscall.Kill(-g.leader.Process.Pid, syscall.SIGKILL)
	_ = g.leader.Wait()
}

func crashed(state *os.ProcessState, stopped bool) bool {
	status := state.Sys().(syscall.WaitStatus)
	return status.Signaled() && (!stopped || status.Signal() != syscall.SIGKILL)
}
