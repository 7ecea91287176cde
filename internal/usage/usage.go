// Package usage answers "does anything run this at all?" for a script, a scene or a method.
//
// It goes backwards from the thing in question, through whatever mentions it, until it comes to something that the game can
// start with. A mention is judged generously, by name and in any file, since what is in doubt counts as used.
package usage

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/lazy"
	"gdnetlint/internal/pairing"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
)

// Game is a project with what is known of the use of its parts. It works nothing out until it is asked.
type Game struct {
	*pairing.Game

	// lock guards verdicts, which holds those of the searches so far.
	lock     sync.Mutex
	verdicts map[part]Verdict

	includers lazy.Value[map[string][]string]
	texts     lazy.Value[[]text]
	words     lazy.Value[map[string][]int]
	scans     atomic.Int64
	methods   lazy.Map[*project.Script, []*resolve.Func]
	patterns  lazy.Value[[]pattern]
	starts    lazy.Value[starts]
	unread    lazy.Value[[]string]
	judgeable lazy.Value[bool]
	textual   lazy.Map[part, []part]

	csharpFiles lazy.Value[map[string][]*resolve.Class]
	reflects    lazy.Value[reflection]
}

// New returns a game's usage.
func New(paired *pairing.Game) *Game { return &Game{Game: paired, verdicts: map[part]Verdict{}} }

// Verdict says whether the game uses a part, and if not, what does.
type Verdict uint8

// The verdicts.
const (
	// Used is also the answer in doubt.
	Used Verdict = iota
	// Unmentioned is for a part that nothing else names.
	Unmentioned
	// OnlyByUnused is for a part that only unused parts name.
	OnlyByUnused
	// OnlyOffline is for a test or an offline tool, and for what only those use.
	OnlyOffline
)

// part is a file, a method or the name of methods. The zero part stands for a start of the game, and for any user that cannot be judged.
type part struct {
	res    string
	method *resolve.Func
	// name stands between the methods of a name and their users, so that n of each take 2n steps and not n².
	name string
}

var start part

// fileOf returns the file that holds a script, which is a scene for a built-in one.
func fileOf(script *project.Script) part {
	res, _, _ := strings.Cut(script.Res, "::")
	return part{res: res}
}

// partOf returns the method that holds a function. Initializers and accessors count as their file.
func partOf(fn *resolve.Func) part {
	if fn = fn.Outermost(); fn.Kind == resolve.Method {
		return part{method: fn}
	}
	return fileOf(fn.Class.Script)
}

// OfFile judges a script or a scene. Any other file is used.
func (g *Game) OfFile(res string) Verdict {
	if len(g.classesIn(res)) == 0 && g.Scene(res) == nil {
		return Used
	}
	return g.judge(part{res: res})
}

// OfMethod judges a method of a file that is used.
func (g *Game) OfMethod(method *resolve.Func) Verdict { return g.judge(part{method: method}) }

func (g *Game) judge(subject part) Verdict {
	if len(g.MainScenes()) == 0 {
		return Used // A library, loose scripts, or scenes that are each started by hand.
	}
	if verdict := g.search(subject); verdict != Used && g.judgeable.Get(g.showsItsUses) {
		return verdict
	}
	return Used
}

// showsItsUses reports whether the lack of a mention proves anything in the project.
func (g *Game) showsItsUses() bool {
	// A binary scene or the game's own native code may name anything.
	if slices.ContainsFunc(slices.Concat(g.FilesEnding(".scn"), g.FilesEnding(".gdextension")), func(res string) bool { return !inAddons(res) }) {
		return false
	}
	// If nothing is seen to connect, or all the code that hosts or all that joins seems unused, the project is a part
	// of a game, or is started in a way that is not seen.
	var hosts, joins []*resolve.Func
	for _, endpoint := range g.Ops.Endpoints() {
		switch {
		case isTool(endpoint.Func.Class):
		case endpoint.Serves:
			hosts = append(hosts, endpoint.Func)
		default:
			joins = append(joins, endpoint.Func)
		}
	}
	inUsedFile := func(fn *resolve.Func) bool { return g.search(fileOf(fn.Class.Script)) == Used }
	runs := func(fn *resolve.Func) bool { return inUsedFile(fn) && g.search(partOf(fn)) == Used }
	connects := slices.ContainsFunc(g.peerMakers(), runs) || slices.ContainsFunc(g.socketOpeners(), runs)
	return connects && noneOrSome(hosts, inUsedFile) && noneOrSome(joins, inUsedFile)
}

func noneOrSome(funcs []*resolve.Func, test func(*resolve.Func) bool) bool {
	return len(funcs) == 0 || slices.ContainsFunc(funcs, test)
}

// search looks for a chain of mentions from a start of the game. It reads texts only once the indexes have run out.
func (g *Game) search(subject part) Verdict {
	g.lock.Lock()
	defer g.lock.Unlock()
	if verdict, known := g.verdicts[subject]; known {
		return verdict
	}
	found, mentioned := []part{subject}, map[part]part{subject: start}
	verdict := Unmentioned
	for indexed, read := 0, 0; read < len(found); {
		var current part
		var users []part
		if indexed < len(found) {
			current, indexed = found[indexed], indexed+1
			users = g.indexedUsers(current)
		} else if current, read = found[read], read+1; current.name == "" {
			users = g.textual.Get(current, func() []part { return g.otherUsers(current) })
			if g.isOffline(current) {
				verdict = OnlyOffline
			}
		}
		for _, user := range users {
			if earlier, known := g.verdicts[user]; known && earlier == Used || g.mayStart(user) {
				for ; current != start; current = mentioned[current] {
					g.verdicts[current] = Used
				}
				return Used
			}
			if _, seen := mentioned[user]; !seen {
				if found, mentioned[user] = append(found, user), current; user.name == "" {
					verdict = max(verdict, OnlyByUnused)
				}
			}
		}
	}
	g.verdicts[subject] = verdict
	return verdict
}

// mayStart reports whether what a part mentions is used, whatever mentions the part itself. Any scene may be the start of a game:
// teams run one from the editor, or swap the main scene between the server's and the client's.
func (g *Game) mayStart(user part) bool {
	return user == start || g.Scene(user.res) != nil && !flow.InTestFolder(user.res)
}

// indexedUsers returns the users of a part that cost next to nothing to find.
func (g *Game) indexedUsers(used part) []part {
	switch {
	case used.method != nil:
		return g.indexedMethodUsers(used.method)
	case used.name != "":
		return g.indexedNameUsers(used.name)
	}
	return g.fileUsers(used.res, g.indexedFileUsers)
}

func (g *Game) otherUsers(used part) []part {
	if used.method != nil {
		return g.otherMethodUsers(used.method)
	}
	return g.fileUsers(used.res, g.otherFileUsers)
}

// fileUsers asks about each class in a file that is no test, or about a scene with nil for the class.
func (g *Game) fileUsers(res string, usersOf func(res string, class *resolve.Class) []part) (users []part) {
	classes := g.classesIn(res)
	if len(classes) == 0 {
		return usersOf(res, nil)
	}
	for _, class := range classes {
		if !isTest(class) {
			users = append(users, usersOf(res, class)...)
		}
	}
	return users
}
