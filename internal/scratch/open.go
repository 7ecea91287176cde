// Package scratch keeps the copy of a project that is played, so that the project itself is never written
// and what the editor imported lasts from one run to the next.
package scratch

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// Copy is a project's copy, which belongs to this process until Close. It is for one goroutine at a time.
type Copy struct {
	project string
	slot    string // Holds the copy, its manifest and its lock.
	lock    *os.File
}

// Open takes a copy that nobody is using, of those kept for this project and engine, or else begins one. Sync fills it.
func Open(ctx context.Context, projectDir, engineID string) (*Copy, error) {
	c, err := open(ctx, projectDir, engineID)
	if err != nil {
		return nil, fmt.Errorf("cannot make a copy of the project: %w", err)
	}
	return c, nil
}

func open(ctx context.Context, projectDir, engineID string) (*Copy, error) {
	project, err := filepath.Abs(projectDir)
	if err != nil {
		return nil, err
	}
	if project, err = filepath.EvalSymlinks(project); err != nil {
		return nil, err
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	root := filepath.Join(cache, "gdnetlint", "play")
	if err := os.MkdirAll(root, 0o700); err != nil {
		return nil, err
	}
	// While the root is locked, nobody takes a slot that is being pruned.
	rootLock, err := awaitLock(ctx, root)
	if err != nil {
		return nil, err
	}
	defer rootLock.Close()
	key := sha256.Sum256([]byte(project + "\x00" + engineID))
	for n := 0; ; n++ {
		c := &Copy{project: project, slot: filepath.Join(root, fmt.Sprintf("%x-%d", key[:8], n))}
		if err := os.MkdirAll(c.slot, 0o700); err != nil {
			return nil, err
		}
		if c.lock, err = tryLock(c.slot); err != nil {
			return nil, err
		}
		if c.lock != nil {
			_ = os.Chtimes(c.slot, time.Time{}, time.Now()) // At worst it is pruned early.
			prune(root)
			return c, nil
		}
	}
}

// Dir is the folder to run the engine on.
func (c *Copy) Dir() string { return filepath.Join(c.slot, "project") }

// Spare returns a path beside the copy for a run's other files. If the run is killed, they go with the copy.
func (c *Copy) Spare() string { return filepath.Join(c.slot, "spare") }

// Close leaves the copy to the next run.
func (c *Copy) Close() error { return c.lock.Close() }

func (c *Copy) path(name string) string { return filepath.Join(c.Dir(), filepath.FromSlash(name)) }
