package lsp

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gdnetlint/internal/config"
	"gdnetlint/internal/project"
)

// folder is a workspace folder. Its path is its spelled one with symbolic links followed, as on the command line.
type folder struct{ uri, spelled, path string }

func (s *server) addFolders(added []identifier) error {
	for _, one := range added {
		spelled, err := systemPath(one.URI)
		if err != nil {
			return err
		}
		path, err := filepath.EvalSymlinks(spelled)
		if err != nil {
			path = spelled // It may be created later.
		}
		if spelled != "" {
			s.folders = append(s.folders, folder{one.URI, spelled, path})
		}
	}
	return nil
}

func (s *server) didChangeFolders(params foldersParams) error {
	for _, removed := range params.Event.Removed {
		spelled, _ := systemPath(removed.URI) // A bad URI matches no folder.
		s.folders = slices.DeleteFunc(s.folders, func(f folder) bool { return f.spelled == spelled })
	}
	err := s.addFolders(params.Event.Added)
	// A folder that is reached through a link gives its documents other paths.
	documents := map[string]*document{}
	for _, doc := range s.documents {
		path, _ := s.pathOf(doc.uri) // It was decoded when the document was opened.
		documents[path] = doc
	}
	s.documents, s.unpublished, s.gapsDue = documents, true, true
	clear(s.targets)
	return err
}

func (s *server) didChangeFiles(params watchedFilesParams) error {
	for _, change := range params.Changes {
		path, err := s.pathOf(change.URI)
		if err != nil {
			return err
		}
		if slashed := filepath.ToSlash(path); path == "" || strings.Contains(slashed, "/.godot/") || strings.Contains(slashed, "/.git/") {
			continue
		}
		drop := (*project.Cache).Forget
		if change.Type == fileChanged {
			drop = (*project.Cache).Changed
		}
		s.invalidate(path, drop)
		s.gapsDue = true
		for _, t := range s.targets {
			if change.Type != fileChanged || filepath.Base(path) == config.FileName || t.name(path) == t.baselineName {
				t.configured = false
			}
		}
	}
	return nil
}

func (s *server) invalidate(path string, drop func(*project.Cache, string)) {
	s.unpublished = true
	for _, t := range s.targets {
		if name := t.name(path); name != "" {
			drop(t.cache, name)
			t.analysed = false
		}
	}
}

// rescan finds the changes on disk that the client did not report.
func (s *server) rescan() {
	s.unpublished, s.gapsDue = true, true
	for _, t := range s.targets {
		t.files.dropChanged(t.cache)
		t.configured, t.analysed = false, false
	}
}

func (s *server) inFolders(path string) bool {
	return slices.ContainsFunc(s.folders, func(f folder) bool {
		_, ok := below(path, f.path)
		return ok
	})
}

// wantedTargets maps each path to check to the folder where the search for a partner project stops outside a repository.
func (s *server) wantedTargets() map[string]string {
	wanted := map[string]string{}
	for _, f := range s.folders {
		wanted[f.path] = f.path
		parent := filepath.Dir(f.path)
		if slices.ContainsFunc(s.folders, func(other folder) bool { return other.path != f.path && filepath.Dir(other.path) == parent }) {
			wanted[f.path] = parent
		}
		for _, outer := range s.folders {
			if _, ok := below(wanted[f.path], outer.path); ok {
				wanted[f.path] = outer.path
			}
		}
	}
	for path := range s.documents {
		if s.inFolders(path) {
			continue
		}
		if root := projectAround(path); root != "" {
			if wanted[root] == "" {
				wanted[root] = root
			}
		} else if project.Ext(path) != ".cfg" {
			wanted[path] = filepath.Dir(path)
		}
	}
	return wanted
}

func projectAround(path string) string {
	for dir := filepath.Dir(path); dir != path; path, dir = dir, filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "project.godot")); err == nil {
			return dir
		}
	}
	return ""
}

// analyse brings every target's findings up to date.
func (s *server) analyse() {
	wanted := s.wantedTargets()
	maps.DeleteFunc(s.targets, func(path string, _ *target) bool { return wanted[path] == "" })
	for _, path := range slices.Sorted(maps.Keys(wanted)) {
		t := s.targets[path]
		if t == nil {
			var err error
			if t, err = newTarget(path, wanted[path]); err != nil {
				s.showError(err.Error())
				continue
			}
			t.openBeside(s.folders)
			s.targets[path] = t
		}
		s.hintsStale = s.hintsStale || s.hintsShown && !t.analysed
		for _, trouble := range t.update(s.documents) {
			s.showError(trouble)
		}
		s.watchProjects(t)
	}
}

func (s *server) showError(message string) { s.show(messageError, message) }

func (s *server) show(level int, message string) {
	s.notify("window/showMessage", object{"type": level, "message": serverName + ": " + message})
}

// watchProjects asks for the events of the projects that reach outside the workspace folders.
func (s *server) watchProjects(t *target) {
	if !s.client.Workspace.DidChangeWatchedFiles.RelativePatternSupport {
		return
	}
	for _, game := range t.games {
		if root := t.volume.Path(game.Root); !game.Loose && !s.watched[root] && !s.inFolders(root) {
			s.watched[root] = true
			s.watch(root, object{"baseUri": s.uriOf(root), "pattern": "**/*"})
		}
	}
}

// owner returns the innermost target that holds a file, or nil.
func (s *server) owner(path string) *target {
	for {
		parent := filepath.Dir(path)
		if t := s.targets[path]; t != nil || parent == path {
			return t
		}
		path = parent
	}
}
