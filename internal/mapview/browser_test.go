package mapview

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

//go:embed testdata/browser.js
var browserScript string

// drivePage runs a script in the page, under the page's own policy, and returns what it gives to report. It has the helpers of testdata/browser.js.
func drivePage(t *testing.T, page, script string) map[string][]string {
	t.Helper()
	return drivePageAt(t, 800, page, script)
}

// drivePageAt puts the page in a frame, since a window cannot be as narrow as a phone.
func drivePageAt(t *testing.T, width int, page, script string) map[string][]string {
	t.Helper()
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		if os.Getenv("GDNETLINT_REQUIRE_TOOLS") != "" {
			t.Fatal(err)
		}
		t.Skip("chromium is not on PATH")
	}
	script = "(async () => {" + browserScript + script + "})().catch((e) => parent.postMessage(e.stack, '*'))"
	page = strings.Replace(page, "script-src ", "script-src "+policyHash(script)+" ", 1)
	page = strings.Replace(page, "</body>", "<script>"+script+"</script></body>", 1)
	dir := t.TempDir()
	frame := fmt.Sprintf(`<body><script>onmessage = (e) => document.body.textContent = e.data</script><iframe src="map.html" width="%d" height="800"></iframe>`, width)
	for name, content := range map[string]string{"map.html": page, "frame.html": frame} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + t.TempDir(), "--dump-dom", "--virtual-time-budget=600000",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium does not start as root without it.
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	var log strings.Builder
	cmd := exec.CommandContext(ctx, chromium, append(args, filepath.Join(dir, "frame.html"))...)
	cmd.Stderr = &log
	dom, err := cmd.Output()
	match := regexp.MustCompile(`<body>SEEN (\S+)`).FindSubmatch(dom)
	if err != nil || match == nil {
		t.Fatalf("the script did not finish: %v\n%s\n%s", err, &log, dom)
	}
	text, err := url.PathUnescape(string(match[1]))
	if err != nil {
		t.Fatal(err)
	}
	var seen map[string][]string
	if err := json.Unmarshal([]byte(text), &seen); err != nil {
		t.Fatal(err)
	}
	return seen
}

func expectSeen(t *testing.T, seen, wanted map[string][]string) {
	t.Helper()
	for name, want := range wanted {
		if got, ok := seen[name]; !ok || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
