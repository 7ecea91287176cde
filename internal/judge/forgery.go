package judge

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/record"
)

// forgeryTrial holds what the server has of the victim that stood still until the request was sent.
type forgeryTrial struct {
	steady map[subject]any
	// sender is what it had of the sender a moment ago.
	sender map[subject]any
	sent   bool
}

func (j *Judge) tryForgery(forged *record.Forgery) {
	trial := &j.forgery
	if forged == nil || trial.sent && !forged.Sent {
		*trial = forgeryTrial{}
	}
	if forged == nil {
		return
	}
	victim, sender := j.peers[forged.Victim], j.peers[forged.Sender]
	if !slices.Contains(j.present, victim) || !slices.Contains(j.present, sender) {
		return
	}
	state, ofSender := j.stateOf(victim.ID), j.stateOf(sender.ID)
	// What changes for both is the game's own doing, such as a clock's tick.
	for what, before := range trial.sender {
		if !same(before, ofSender[what]) {
			maps.DeleteFunc(trial.steady, func(other subject, _ any) bool { return j.kindOnServer(other) == j.kindOnServer(what) })
		}
	}
	trial.sent, trial.sender = forged.Sent, ofSender
	if trial.steady == nil {
		trial.steady = state
	}
	changed := slices.DeleteFunc(slices.Collect(maps.Keys(trial.steady)), func(what subject) bool { return same(trial.steady[what], state[what]) })
	if !forged.Sent || len(changed) == 0 {
		for _, what := range changed {
			delete(trial.steady, what)
		}
		return
	}
	what := slices.MinFunc(changed, func(a, b subject) int { return strings.Compare(a.path+a.key, b.path+b.key) })
	j.proven = append(j.proven, j.stamped(Fault{
		Severity: finding.Error,
		Node:     Node{Script: forged.Script}, Blame: Method, Name: forged.Method, entity: forged.Script + forged.Method,
		Message: fmt.Sprintf("%s sent `%s` in the name of %s, and %s obeyed", forged.Sender, forged.Method, forged.Victim, j.server.title()),
		Notes: []string{fmt.Sprintf("`%s` of %s went from %s to %s",
			strings.TrimPrefix(what.key, record.Member), code(what.path), show(trial.steady[what]), show(state[what]))},
		Help:     "act only for `multiplayer.get_remote_sender_id()`",
		Explains: []string{"peer-id-from-argument", "unchecked-sender"},
	}, ForgedRequest, j.server.Peer))
	clear(trial.steady)
}

func (j *Judge) kindOnServer(what subject) kind {
	return kindOf(j.server.describe(what.path), what.key)
}

// stateOf returns what the server has of a client: its character, and its entries in dictionaries.
func (j *Judge) stateOf(id int64) map[subject]any {
	state := map[subject]any{}
	for at, n := range j.server.nodes {
		_, player := j.around(at)
		for key, value := range n.Values {
			entries, _ := value.(map[string]any)
			if entry, listed := entries[strconv.FormatInt(id, 10)]; listed {
				state[subject{path: at, key: key}] = entry
			} else if player == id && !strings.HasPrefix(key, record.Replicated) {
				state[subject{path: at, key: key}] = value
			}
		}
	}
	return state
}
