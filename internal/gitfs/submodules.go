package gitfs

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Submodule is one that cannot be compared: it is not checked out, or its old commit is not at hand. It shows as an empty folder.
type Submodule struct {
	Path string
	// Changed is set unless the revision and the index name the same commit.
	Changed bool
}

// mountSubmodules takes the commits that a revision names, by path.
func (f *FS) mountSubmodules(r *repository, commit, at string, old map[string]string) error {
	now, err := r.indexedSubmodules()
	if err != nil {
		return err
	}
	all := maps.Clone(old)
	maps.Copy(all, now)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		inner := r.checkedOut(name)
		if inner == nil && now[name] != "" {
			f.Submodules = append(f.Submodules, Submodule{path.Join(at, name), old[name] != now[name]})
			continue
		}
		if old[name] == "" {
			continue
		}
		if inner == nil {
			inner = r.removed(name, commit)
		}
		if inner == nil || !inner.has(old[name]) {
			f.Submodules = append(f.Submodules, Submodule{path.Join(at, name), true})
		} else if err := f.mount(inner, old[name], path.Join(at, name)); err != nil {
			return err
		}
	}
	return nil
}

func (r *repository) has(commit string) bool {
	_, found := r.commitOf(commit)
	return found
}

// indexedSubmodules returns the commit of each of today's submodules, by path.
func (r *repository) indexedSubmodules() (map[string]string, error) {
	commits := map[string]string{}
	if r.dir == "" {
		return commits, nil
	}
	listing, err := r.git("ls-files", "--stage", "-z")
	for record := range strings.SplitSeq(listing, "\x00") {
		if rest, found := strings.CutPrefix(record, submoduleMode+" "); found {
			header, name, _ := strings.Cut(rest, "\t")
			commits[name], _, _ = strings.Cut(header, " ")
		}
	}
	return commits, err
}

// checkedOut returns the repository in a folder of the working tree, or nil.
func (r *repository) checkedOut(name string) *repository {
	dir := filepath.Join(r.dir, name)
	gitDir := filepath.Join(dir, ".git")
	if _, err := os.Stat(gitDir); err != nil || r.dir == "" {
		return nil
	}
	return &repository{dir: dir, gitDir: gitDir}
}

// removed returns what git keeps of a submodule that has left its folder. It is nil if the revision does not name it.
func (r *repository) removed(name, commit string) *repository {
	// With no .gitmodules, there is no output.
	settings, _ := r.git("config", "-z", "--blob", commit+":.gitmodules", "--get-regexp", `^submodule\..*\.path$`)
	for setting := range strings.SplitSeq(settings, "\x00") {
		key, value, _ := strings.Cut(setting, "\n")
		if module := strings.TrimSuffix(strings.TrimPrefix(key, "submodule."), ".path"); value == name && filepath.IsLocal(module) {
			return &repository{gitDir: r.sharedPath(filepath.Join("modules", module))}
		}
	}
	return nil
}
