package godot

import (
	"os"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// os/exec closes the handle of the first thread, so ResumeThread cannot be used.
var resumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

// group is a job, whose processes Windows kills when its handle closes, as it does however this process ends.
type group struct{ job windows.Handle }

func startGroup(command *exec.Cmd) (*group, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	g := &group{job}
	// It starts suspended, or Godot's console wrapper could start the engine before being in the job.
	command.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_SUSPENDED}
	if err := command.Start(); err != nil {
		g.kill()
		return nil, err
	}
	if err := g.adopt(command.Process.Pid); err != nil {
		_ = command.Process.Kill()
		_ = command.Wait()
		g.kill()
		return nil, err
	}
	return g, nil
}

func (g *group) adopt(pid int) error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | windows.JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
	if _, err := windows.SetInformationJobObject(g.job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		return err
	}
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE|windows.PROCESS_SUSPEND_RESUME, false, uint32(pid))
	if err != nil {
		return err
	}
	defer windows.CloseHandle(process) //nolint:errcheck // Nothing can be done about it.
	if err := windows.AssignProcessToJobObject(g.job, process); err != nil {
		return err
	}
	if status, _, _ := resumeProcess.Call(uintptr(process)); status != 0 {
		return windows.NTStatus(status)
	}
	return nil
}

func (g *group) kill() { _ = windows.CloseHandle(g.job) }

// crashed tells the code of an exception from those of Stop (1) and of the game, such as quit(-1).
func crashed(state *os.ProcessState, _ bool) bool {
	code := uint32(state.ExitCode())
	return code >= 0x80000000 && code < 0xF0000000
}
