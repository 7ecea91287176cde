package godot

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"
)

// TestMain makes the test binary stand in for the engine when $FAKE_GODOT says how to act.
func TestMain(m *testing.M) {
	act := os.Getenv("FAKE_GODOT")
	switch {
	case act == "":
		os.Exit(m.Run())
	case act == "hang":
		time.Sleep(time.Minute)
	case slices.Contains(os.Args, "--version"):
		fmt.Println(os.Getenv("FAKE_VERSION"))
	case act == "editor":
		fmt.Println("  -p, --project-manager  Start the project manager.")
	case act == "arguments":
		fmt.Println(strings.Join(os.Args[1:], "|"))
		fmt.Println(os.Getenv(homeVariables()[0]))
	case act == "chatter":
		for i := range 5000 {
			fmt.Fprintf([]io.Writer{os.Stdout, os.Stderr}[i%2], "%d\r\n", i)
		}
		fmt.Print("x"+strings.Repeat("é", 1<<20), "\nlast")
		os.Exit(3)
	case act == "echo":
		for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
			fmt.Println("got", lines.Text())
		}
	case act == "crash":
		self, _ := os.FindProcess(os.Getpid())
		_ = self.Kill()
		time.Sleep(time.Minute)
	case act == "owner":
		if process, err := (&Engine{Path: os.Args[0]}).Start(Options{Env: []string{"FAKE_GODOT=wrapper"}}); err == nil {
			<-process.Done()
		}
	case act == "wrapper":
		child := exec.Command(os.Args[0])
		child.Env = append(os.Environ(), "FAKE_GODOT=witness")
		_ = child.Start()
		fallthrough
	case act == "witness": // Its connection closes when it dies.
		if connection, err := net.Dial("tcp", os.Getenv("FAKE_WITNESS")); err == nil {
			_, _ = io.Copy(io.Discard, connection)
		}
	}
}

func fake(t *testing.T, act string) *Engine {
	t.Helper()
	t.Setenv("FAKE_GODOT", act)
	path, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return &Engine{Path: path}
}

func start(t *testing.T, act string, options Options) *Process {
	t.Helper()
	process, err := fake(t, act).Start(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(process.Stop)
	return process
}
