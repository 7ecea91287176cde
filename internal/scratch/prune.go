package scratch

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

const keptCopies = 6

var slotName = regexp.MustCompile(`^[0-9a-f]{16}-\d+$`)

// prune removes the copies that were opened longest ago and are not in use. What it cannot remove is no reason not to play.
func prune(root string) {
	entries, _ := os.ReadDir(root)
	var slots []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.IsDir() && slotName.MatchString(info.Name()) {
			slots = append(slots, info)
		}
	}
	slices.SortFunc(slots, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, info := range slots[min(keptCopies, len(slots)):] {
		old := &Copy{slot: filepath.Join(root, info.Name())}
		if old.lock, _ = tryLock(old.slot); old.lock != nil {
			_ = old.Close()
			_ = old.forgetImport() // First, so that half a copy never passes for an imported one.
			_ = os.RemoveAll(old.slot)
		}
	}
}
