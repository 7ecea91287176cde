package proofs

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"gdnetlint/internal/godot"
	"gdnetlint/internal/proxy"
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
	process *godot.Process
	lines   chan string
	stop    func()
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
	ctx, stop := context.WithCancel(ctx)
	p := &peer{lines: make(chan string)}
	// godot.Find would refuse an export template, which some proofs need.
	process, err := (&godot.Engine{Path: engine}).Start(godot.Options{
		Project: dir, Home: t.TempDir(), UserArgs: []string{"--" + side}, Stdin: true,
		Line: func(line string) {
			select {
			case p.lines <- line:
			case <-ctx.Done():
			}
		},
	})
	if err != nil {
		stop()
		t.Fatal(err)
	}
	context.AfterFunc(ctx, process.Stop)
	p.process, p.stop = process, func() {
		stop()
		process.Stop()
	}
	p.readUntil("@ready")
	return p
}

func (p *peer) run(code string) {
	if !p.crashed {
		fmt.Fprintln(p.process.Stdin(), code)
		p.readUntil("@done")
	}
}

func (p *peer) readUntil(marker string) {
	var text strings.Builder
	defer func() { p.text += text.String() }()
	for {
		select {
		case line := <-p.lines:
			if line == marker {
				return
			}
			text.WriteString(line + "\n")
		case <-p.process.Done():
			p.crashed = true
			return
		}
	}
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
	port, err := proxy.FreePort("udp")
	if err != nil {
		t.Fatal(err)
	}
	return strconv.Itoa(port)
}
