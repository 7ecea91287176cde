package fix

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"

	"gdnetlint/internal/disk"
)

// Write stores the changes. Every file is staged and compared with what was read before any is
// replaced, so that a fix that spans files is not left half made. For the same reason an interrupt
// waits: it cancels the staging, but not the replacing.
func Write(volume *disk.Volume, changes []Change) error {
	interrupt, stop := signal.NotifyContext(context.Background(), interrupts()...)
	defer stop()
	var staged []string
	defer func() {
		for _, temporary := range staged {
			_ = os.Remove(temporary) // It is gone already if it was renamed.
		}
	}()
	refuse := func(change Change, err error) error {
		if pathError, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathError.Err // It may name the temporary file.
		}
		return fmt.Errorf("cannot write %s: %w; no file was changed", volume.Display(change.Name), err)
	}
	for _, change := range changes {
		temporary, err := stage(volume.Path(change.Name), change.After)
		if temporary != "" {
			staged = append(staged, temporary)
		}
		if err != nil {
			return refuse(change, err)
		}
		if interrupt.Err() != nil {
			return errors.New("interrupted; no file was changed")
		}
	}
	for _, change := range changes {
		stored, err := os.ReadFile(volume.Path(change.Name))
		if err == nil && string(stored) != change.Before {
			err = errStale
		}
		if err != nil {
			return refuse(change, err)
		}
	}
	for i, change := range changes {
		if err := os.Rename(staged[i], volume.Path(change.Name)); err != nil {
			return fmt.Errorf("cannot replace %s, after writing %d of %d files: %w", volume.Display(change.Name), i, len(changes), err)
		}
	}
	if interrupt.Err() != nil {
		return errors.New("interrupted, after every change was written")
	}
	return nil
}

// interrupts leaves out the signals that the program was started to ignore, as by nohup.
func interrupts() []os.Signal {
	return append(slices.DeleteFunc([]os.Signal{os.Interrupt, syscall.SIGHUP}, signal.Ignored), syscall.SIGTERM)
}

// ReadOnly goes by the mode bits, since neither root nor a rename is stopped by them.
func ReadOnly(info fs.FileInfo) bool { return info.Mode()&0o200 == 0 }

// stage writes text to a new file beside path, with path's mode and owner.
func stage(path, text string) (temporary string, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	if ReadOnly(info) {
		return "", errors.New("it is read-only")
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".gdnetlint-*.tmp")
	if err != nil {
		return "", err
	}
	keepOwner(file, info)
	_, err = file.WriteString(text)
	return file.Name(), cmp.Or(err, file.Chmod(info.Mode()), file.Sync(), file.Close())
}
