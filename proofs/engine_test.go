package proofs

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"
)

// timeLimit ends a run that hangs. No passing run waits for it.
const timeLimit = 60 * time.Second

// output is what a peer printed.
type output struct {
	text    string
	crashed bool
}

// peer is a running engine.
type peer struct {
	stdin io.Writer
	lines *bufio.Scanner
	stop  func()
	output
}

// play runs the steps on one version of a project, and returns each peer's output.
func play(t *testing.T, engine string, project files, steps []step) map[string]output {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), timeLimit)
	defer cancel()
	root := t.TempDir()
	install(t, root, project)
	peers := map[string]*peer{}
	var order []*peer
	for _, step := range steps {
		if peers[step.peer] == nil {
			peers[step.peer] = start(ctx, t, engine, root, step.peer)
			defer peers[step.peer].stop()
			order = append(order, peers[step.peer])
		}
		if step.code != "" {
			peers[step.peer].run(step.code)
		}
		// The second round carries what the first set off on to the other peers.
		for range 2 {
			for _, peer := range order {
				peer.run("@settle")
			}
		}
	}
	outputs := map[string]output{}
	for name, peer := range peers {
		outputs[name] = peer.output
	}
	if ctx.Err() != nil {
		t.Fatalf("the run did not end:\n%s", transcript(outputs))
	}
	return outputs
}

func start(ctx context.Context, t *testing.T, engine, root, name string) *peer {
	t.Helper()
	side := strings.TrimRight(name, "0123456789")
	dir := filepath.Join(root, side)
	if _, err := os.Stat(filepath.Join(dir, "project.godot")); err != nil {
		dir = root
	}
	command := exec.CommandContext(ctx, engine, "--headless", "--path", dir, "--", "--"+side)
	home := t.TempDir()
	command.Env = append(os.Environ(), "XDG_DATA_HOME="+home, "XDG_CONFIG_HOME="+home, "XDG_CACHE_HOME="+home)
	command.Dir = home
	stdin, err := command.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	stdout, err := command.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	command.Stderr = command.Stdout
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	p := &peer{stdin: stdin, lines: bufio.NewScanner(stdout), stop: func() {
		_ = command.Process.Kill() // It may have crashed already.
		_ = command.Wait()
	}}
	p.readUntil("@ready")
	return p
}

func (p *peer) run(code string) {
	if !p.crashed {
		fmt.Fprintln(p.stdin, code)
		p.readUntil("@done")
	}
}

func (p *peer) readUntil(marker string) {
	var text strings.Builder
	p.crashed = true
	for p.crashed && p.lines.Scan() {
		if p.crashed = p.lines.Text() != marker; p.crashed {
			text.WriteString(p.lines.Text() + "\n")
		}
	}
	p.text += text.String()
}

var classHeader = regexp.MustCompile(`(?m)^class_name (\w+)`)

// install writes the project with the harness in it. It changes two things in the
// project's code: the port 7000 becomes a free one, and ENet binds to 127.0.0.1 only.
func install(t *testing.T, root string, project files) {
	t.Helper()
	local := strings.NewReplacer("7000", freePort(t), "ENetMultiplayerPeer.new()", `preload("res://proof_step.gd").local_peer()`)
	write := func(name, text string) {
		name = filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if path.Ext(name) == ".gd" {
			text = local.Replace(text)
		}
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for name, text := range project {
		if path.Base(name) != "project.godot" {
			write(name, text)
			continue
		}
		dir := path.Dir(name)
		text += "\n[autoload]\nProofAgent=\"res://proof_agent.gd\"\n[application]\nrun/flush_stdout_on_print=true\n"
		if !strings.Contains(text, "run/main_scene") {
			text += "run/main_scene=\"res://main.tscn\"\n"
			if project[path.Join(dir, "main.tscn")] == "" {
				write(path.Join(dir, "main.tscn"), "[gd_scene format=3]\n[node name=\"Main\" type=\"Node\"]\n")
			}
		}
		write(name, text)
		write(path.Join(dir, ".godot/global_script_class_cache.cfg"), classCache(project, dir))
		for _, script := range []string{"proof_agent.gd", "proof_step.gd"} {
			source, err := os.ReadFile(filepath.Join("testdata/harness", script))
			if err != nil {
				t.Fatal(err)
			}
			write(path.Join(dir, script), string(source))
		}
	}
}

// classCache is the list of class names that the editor would have written.
func classCache(project files, dir string) string {
	var classes []string
	for name, text := range project {
		relative, inside := strings.CutPrefix(name, strings.TrimPrefix(dir+"/", "./"))
		if header := classHeader.FindStringSubmatch(text); inside && header != nil && path.Ext(name) == ".gd" {
			classes = append(classes, fmt.Sprintf(`{"base": &"Object", "class": &%q, "icon": "", "is_abstract": false, "is_tool": false, "language": &"GDScript", "path": %q}`, header[1], "res://"+relative))
		}
	}
	return "list=[" + strings.Join(classes, ", ") + "]\n"
}

func freePort(t *testing.T) string {
	t.Helper()
	socket, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	defer socket.Close()
	return strconv.Itoa(socket.LocalAddr().(*net.UDPAddr).Port)
}
