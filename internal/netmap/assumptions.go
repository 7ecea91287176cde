package netmap

import (
	"fmt"
	"slices"
	"strings"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/model"
	"gdnetlint/internal/resolve"
)

// assumption is something that a range takes for granted.
type assumption uint8

const (
	eachPlayers assumption = iota
	takingTurns
	unknownNumber
	unknownLevel
	unknownOwner
	hidden
	stopping
	intervalInCode
	changing
	boundedSize
	unboundedSize
	assumptionCount
)

// sentences are followed by the names that they concern, if they end in a colon.
var sentences = [assumptionCount]string{
	eachPlayers:    "Every player has one instance in play of:",
	takingTurns:    "Of the scenes that take turns as the current one, the costliest is being played:",
	unknownNumber:  "Some scenes have no known number, and so no upper end until you give one with --instances. These count from none to one for each player:",
	unknownLevel:   "These hold a spawner, as a level does, and count from none to one:",
	unknownOwner:   "Either the server or a client sends these, whichever costs less at the low end and more at the high end:",
	hidden:         "These can be hidden, so they reach nobody at the low end and everybody at the high end:",
	stopping:       "These may stop sending, as when code frees them or changes their list, so they count only at the high end:",
	intervalInCode: "Code sets the interval of these, so they range from its longest value to its shortest, or from never to every frame if it is computed:",
	changing:       "While moving, every On Change value changes on each physics tick at the low end, and on each frame at the high end.",
	boundedSize:    "A number takes from its smallest to its largest size: 2 to 9 bytes for an int, and 8 to 12 for a float.",
	unboundedSize:  fmt.Sprintf("Texts, lists and values of unknown type have no upper end. These are taken to reach %d bytes above their smallest size:", assumedGrowth),
}

func (s *sending) assume(what assumption, name string) {
	s.assumed[what] = lists.AppendNew(s.assumed[what], name)
}

func (s *sending) sentences() (all []string) {
	const mostNames = 8
	for what, names := range s.assumed {
		switch sentence := sentences[what]; {
		case len(names) == 0:
		case !strings.HasSuffix(sentence, ":"):
			all = append(all, sentence)
		case len(names) > mostNames:
			all = append(all, fmt.Sprintf("%s %s and %d more.", sentence, strings.Join(names[:mostNames], ", "), len(names)-mostNames))
		default:
			all = append(all, sentence+" "+strings.Join(names, ", ")+".")
		}
	}
	return all
}

func frameRate(who string, fps float64) string {
	if fps == 0 {
		return fmt.Sprintf("%s runs at %d frames a second. The project fixes no rate, so a faster display sends more; give yours with --fps.", who, assumedFPS)
	}
	return fmt.Sprintf("%s keeps up %g frames a second.", who, fps)
}

// frameRates words the rates of the peers that send some units.
func (e estimate) frameRates(units ...*unit) []string {
	var server, clients bool
	for _, u := range units {
		for _, f := range u.ends[high] {
			server = server || f.owner == "server" || e.hostPlays || u.eitherOwner(f)
			clients = clients || f.owner != "server"
		}
	}
	switch {
	case !clients:
		return []string{frameRate("The server", e.serverFPS)}
	case !server:
		return []string{frameRate("Each client", e.clientFPS)}
	case e.serverFPS == e.clientFPS:
		return []string{frameRate("Every peer", e.serverFPS)}
	}
	return []string{frameRate("The server", e.serverFPS), frameRate("Each client", e.clientFPS)}
}

func (e estimate) instanceAssumptions(u *unit) []string {
	return append(e.frameRates(u), u.sentences()...)
}

// uploadAssumptions also reports whether one of them stands in for a limit that the game lacks.
func (e estimate) uploadAssumptions() (all []string, open bool) {
	var game sending
	units := lists.Filter(e.sendingUnits(), (*unit).exists)
	for _, u := range units {
		for what, names := range u.assumed {
			for _, name := range names {
				game.assume(assumption(what), name+" in "+u.Name)
			}
		}
		switch basis := u.Instances.Basis; {
		case basis == "per player":
			game.assume(eachPlayers, u.Name)
		case basis == "one" && u.current:
			game.assume(takingTurns, u.Name)
		case basis == Unknown && u.likeLevel():
			game.assume(unknownLevel, u.Name)
		case basis == Unknown:
			game.assume(unknownNumber, u.Name)
		}
		for _, f := range lists.Filter(u.ends[high], u.eitherOwner) {
			game.assume(unknownOwner, f.name+" in "+u.Name)
		}
	}
	rates, server := e.frameRates(units...), "The server has no player of its own."
	if e.hostPlays {
		server = "The host plays too, besides the clients."
	}
	if !e.relays {
		rates = []string{frameRate("The server", e.serverFPS)}
		server += " It does not pass on what one client sends to another."
	}
	all = slices.Concat(rates, []string{server}, game.sentences())
	return all, len(game.assumed[unknownNumber])+len(game.assumed[unboundedSize]) > 0
}

// qualifyUpload adds what holds for a game as a whole.
func (b *builder) qualifyUpload(g *model.Game, upload *Upload, unread bool) {
	if unread {
		upload.LeftOut, upload.OutsideRange = append(upload.LeftOut, notRead), append(upload.OutsideRange, notRead)
	}
	for _, call := range g.Calls("compress") {
		mode := call.Arg(0)
		off := mode.Const == int64(0) || len(call.Args) == 1 && flow.LastName(flow.Source(call.Func, call.Args[0]).Syntax) == "COMPRESS_NONE"
		if call.Receiver != nil && !off && !flow.IsTestOrEditorCode(call.Func) && isENetHost(call) {
			upload.Compressed = new(b.place(call.At()))
		}
	}
	if upload.Range == nil {
		return
	}
	upload.Range.Open = upload.Range.Open || unread
	for _, endpoint := range g.Ops.Endpoints() {
		if endpoint.Serves && endpoint.Transport != "" && endpoint.Transport != "ENet" {
			sentence := "Packets over " + endpoint.Transport + " have headers of the same size as ENet's."
			upload.Range.Assumptions = lists.AppendNew(upload.Range.Assumptions, sentence)
		}
	}
}

// isENetHost reports whether a call is made on a peer's ENetConnection, which an untyped peer shows only by the name.
func isENetHost(call *resolve.Call) bool {
	source := flow.Source(call.Func, call.Receiver)
	getter := flow.CallIn(call.Func, call.Receiver)
	return call.On().Is("ENetConnection") || call.On().MayBe("ENetConnection") && (flow.LastName(source.Syntax) == "host" || getter != nil && getter.Name == "get_host")
}
