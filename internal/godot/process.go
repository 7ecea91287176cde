package godot

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"time"
)

// Process is a running engine, with whatever it has started.
type Process struct {
	stdin    io.Writer
	stop     chan struct{}
	stopOnce sync.Once
	done     chan struct{}
	state    *os.ProcessState
	crashed  bool
}

// Done is closed after the exit, and after the last call of Options.Line.
func (p *Process) Done() <-chan struct{} { return p.done }

// Exit waits for Done. A crash is an end by a signal or an exception that Stop did not send. A signal gives the code -1.
func (p *Process) Exit() (code int, crashed bool) {
	<-p.done
	return p.state.ExitCode(), p.crashed
}

// Stop kills the process and its group, and waits for Done. It may be called again, and from any goroutine.
func (p *Process) Stop() {
	p.stopOnce.Do(func() { close(p.stop) })
	<-p.done
}

// Stdin leads to the engine if Options.Stdin was set, and nowhere otherwise.
func (p *Process) Stdin() io.Writer { return p.stdin }

func launch(command *exec.Cmd, stdin bool, line func(string)) (*Process, error) {
	p := &Process{stdin: io.Discard, stop: make(chan struct{}), done: make(chan struct{})}
	if line == nil {
		line = func(string) {}
	}
	output, outputEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer outputEnd.Close()
	command.Stdout, command.Stderr = outputEnd, outputEnd
	if stdin {
		if p.stdin, err = command.StdinPipe(); err != nil {
			output.Close()
			return nil, err
		}
	}
	started := make(chan error)
	go func() {
		// Linux sends the parent's death signal when the thread that forked ends, so no other goroutine may have this one.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(p.done)
		defer output.Close()
		group, err := startGroup(command)
		started <- err
		if err != nil {
			return
		}
		var reading sync.WaitGroup
		reading.Go(func() { readLines(&drain{pipe: output}, line) })
		p.await(command, group)
		_ = output.SetReadDeadline(time.Now()) // Windows has no deadlines on pipes, but there nothing leaves the group.
		reading.Wait()
	}()
	if err := <-started; err != nil {
		return nil, fmt.Errorf("cannot start the engine: %w", err)
	}
	return p, nil
}

// await returns once the process has ended, by itself or by Stop, and its group with it.
func (p *Process) await(command *exec.Cmd, group *group) {
	exited := make(chan struct{})
	go func() {
		_ = command.Wait() // ProcessState says the same.
		close(exited)
	}()
	stopped := false
	select {
	case <-exited:
	case <-p.stop:
		stopped = true
		_ = command.Process.Kill() // It may have just ended.
	}
	group.kill()
	<-exited
	p.state, p.crashed = command.ProcessState, crashed(command.ProcessState, stopped)
}
