package rule

import (
	"gdnetlint/internal/model"
)

// Profiles says in which profiles a rule runs, and how gravely.
type Profiles string

// The values of [Profiles].
const (
	EveryProfile Profiles = ""
	// Trust is for a rule about cheating, which a game among friends may accept.
	Trust Profiles = "trust"
	// Competitive is for a rule that only a game among strangers needs.
	Competitive Profiles = "competitive"
)

func competitive(profile string) bool { return profile == "competitive" }

// Runs reports whether a profile has the rule on.
func (p Profiles) Runs(profile string) bool {
	return p.InFull(profile) || p == Trust && profile != "coop"
}

// InFull reports whether the rule finds as much under a profile as under any other.
func (p Profiles) InFull(profile string) bool { return p == EveryProfile || competitive(profile) }

// Softens reports whether the rule's findings in a game are only notes.
func (p Profiles) Softens(game *model.Game) bool {
	return p == Trust && !competitive(game.Profile) && !game.Wire.HasDedicatedServer()
}

// Describe says the same for a rule's page. It is "" for a rule that no profile affects.
func (p Profiles) Describe() string {
	switch p {
	case Trust:
		return "Off under `coop`. Under `standard`, a warning if the game has a dedicated server and a note otherwise. A warning under `competitive`."
	case Competitive:
		return "Runs only under `competitive`."
	}
	return ""
}
