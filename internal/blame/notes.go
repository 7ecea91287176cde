package blame

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gdnetlint/internal/console"
	"gdnetlint/internal/lists"
)

const (
	maxNotes = 5
	// maxNotesEach leaves room for the echoes when many nodes fail alike.
	maxNotesEach = 2
	// maxQuote is how many characters of a message are shown.
	maxQuote = 200
	// maxPeersNamed is the longest list of peers that is spelled out.
	maxPeersNamed = 4
)

// notesOf says who printed what, how often and when: one note for each message, whichever peers printed it.
func notesOf(threads []*thread) []string {
	var notes []string
	omitted := 0
	for i, t := range threads {
		var order []string
		same := map[string][]*sighting{}
		for _, seen := range t.all {
			text := console.WithoutNumbers(quote(seen.Text))
			order, same[text] = lists.AppendNew(order, text), append(same[text], seen)
		}
		for j, text := range order {
			if j >= maxNotesEach || len(notes) == maxNotes {
				omitted++
				continue
			}
			lead := ""
			if i > 0 {
				lead = "then "
			}
			notes = append(notes, lead+noteOf(same[text]))
		}
	}
	if omitted > 0 {
		return append(notes, fmt.Sprintf("and %d more of this cause's messages, not counting repeats", omitted))
	}
	return notes
}

func noteOf(same []*sighting) string {
	count := 0
	for _, seen := range same {
		count += seen.Count
	}
	when := "once"
	if count > 1 {
		when = fmt.Sprintf("%d times", count)
	}
	switch step := same[0].Step; {
	case step != "" && count > 1:
		when += fmt.Sprintf(", first in step %q", step)
	case step != "":
		when += fmt.Sprintf(", in step %q", step)
	}
	return fmt.Sprintf("%s: %s (%s)", peersOf(same), quote(same[0].Text), when)
}

// quote drops the advice that ends some messages, since the finding has its own.
func quote(text string) string {
	for _, advice := range []string{". Make sure to", ". This might happen", ". This happens when"} {
		text, _, _ = strings.Cut(text, advice)
	}
	text = strings.TrimSuffix(text, ".")
	if letters := []rune(text); len(letters) > maxQuote {
		return string(letters[:maxQuote]) + "…"
	}
	return text
}

func peersOf(sightings []*sighting) string {
	var peers []string
	for _, seen := range sightings {
		peers = lists.AppendNew(peers, cmp.Or(seen.Peer, "a peer"))
	}
	slices.Sort(peers)
	if len(peers) > maxPeersNamed {
		peers = append(peers[:maxPeersNamed-1], fmt.Sprintf("%d others", len(peers)-maxPeersNamed+1))
	}
	if last := len(peers) - 1; last > 0 {
		return strings.Join(peers[:last], ", ") + " and " + peers[last]
	}
	return peers[0]
}

// fill puts what the thread is about into one of its wording's texts.
func (t *thread) fill(text string) string {
	return strings.NewReplacer(
		"{node}", cmp.Or(strings.TrimPrefix(t.spot.path, "/root/"), "a node"), "{name}", t.part("name"), "{method}", t.part("method"),
		"{property}", t.part("property"), "{peers}", peersOf(t.all), "{text}", quote(t.Text),
	).Replace(text)
}
