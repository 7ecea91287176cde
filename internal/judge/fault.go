package judge

import (
	"fmt"
	"slices"
	"strings"

	"gdnetlint/internal/finding"
)

// The rules that comparing peers can break.
const (
	NodeMissing      = "play-node-missing"
	AuthorityDiffers = "play-authority-differs"
	StateDiffers     = "play-state-differs"
	LateJoiner       = "play-late-joiner"
	LeaverStays      = "play-leaver-stays"
	ForeignControl   = "play-foreign-control"
	ForgedRequest    = "play-forged-request"
)

// mostEchoes bounds the further symptoms that a fault lists.
const mostEchoes = 3

// Fault is a finding that has no line yet.
type Fault struct {
	Rule          string
	Severity      finding.Severity
	Message, Help string
	Notes         []string
	// Peer is who shows the fault, and Step and Millis say when it first did.
	Peer, Step string
	Millis     int64
	Node       Node
	// Blame says which line is wanted. Name is the property, the variable or the method that it needs.
	Blame Blame
	Name  string
	// Explains holds the rules of check that find the likely causes.
	Explains []string

	// entity is the scene, or else the path, of the networked node that the fault lies in.
	entity string
	round  int
}

// Node says where a node of the running game comes from.
type Node struct {
	Path string
	// Scene is the nearest instance at or above the node, and Within the path from its root.
	Scene, Within string
	Script        string
}

// Blame is the kind of line that a fault points at.
type Blame uint8

// The kinds of line.
const (
	Adding Blame = iota
	Writing
	Handover
	Method
)

type cause struct{ rule, entity string }

func (f Fault) cause() cause { return cause{f.Rule, f.entity} }

// fold keeps the first fault of each cause, and drops those that follow from a node's absence or from who owns it.
func fold(faults []Fault) []Fault {
	var kept []Fault
	for _, fault := range faults {
		follows := slices.ContainsFunc(faults, func(other Fault) bool {
			return other.entity == fault.entity && (other.Rule == AuthorityDiffers && fault.Rule != AuthorityDiffers && fault.Rule != NodeMissing ||
				fault.Rule == LateJoiner && (other.Rule == NodeMissing || other.Rule == StateDiffers))
		})
		if !follows && !slices.ContainsFunc(kept, func(other Fault) bool { return other.cause() == fault.cause() }) {
			kept = append(kept, withEchoes(fault, faults))
		}
	}
	return kept
}

func withEchoes(first Fault, faults []Fault) Fault {
	alike := map[string]bool{}
	echoes := map[[2]string]bool{{first.Node.Within, first.Name}: true}
	for _, other := range faults {
		switch symptom := [2]string{other.Node.Within, other.Name}; {
		case other.cause() != first.cause():
		case symptom == [2]string{first.Node.Within, first.Name}:
			alike[other.Node.Path] = true
		case !echoes[symptom] && len(echoes) <= mostEchoes:
			echoes[symptom] = true
			first.Notes = append(slices.Clip(first.Notes), "also, "+other.Message)
		}
	}
	if len(alike) > 1 {
		first.Message += fmt.Sprintf(" (and %d more like it)", len(alike)-1)
	}
	return first
}

// code quotes a path without the /root/ that they all start with.
func code(path string) string { return "`" + strings.TrimPrefix(path, "/root/") + "`" }

// names lists peers as a sentence does.
func names(peers ...*peer) string {
	var words []string
	for _, p := range peers {
		words = append(words, p.title())
	}
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " and " + words[last]
	}
	return strings.Join(words, "")
}
