package scratch

import (
	"context"
	"os"
	"path/filepath"
	"time"
)

// tryLock locks a folder until the file is closed or the process ends. The file is nil if another has the lock.
func tryLock(dir string) (*os.File, error) {
	file, err := os.OpenFile(filepath.Join(dir, "lock"), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	if err := lockFile(file); err != nil {
		file.Close()
		if isTaken(err) {
			return nil, nil
		}
		return nil, &os.PathError{Op: "lock", Path: file.Name(), Err: err}
	}
	return file, nil
}

func awaitLock(ctx context.Context, dir string) (*os.File, error) {
	for {
		if file, err := tryLock(dir); file != nil || err != nil {
			return file, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(10 * time.Millisecond):
		}
	}
}
