package record

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ReadSummary reads the session of a JSON report, in UTF-8 or, with a byte order mark, UTF-16. It fails unless traffic was measured.
func ReadSummary(file io.Reader) (*Summary, error) {
	data, err := io.ReadAll(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil, err
	}
	var report struct {
		Version int
		Session *struct {
			Summary
			Failure string
		}
	}
	const remedy = "; write one with `gdnetlint play --format json`"
	err = json.Unmarshal(data, &report)
	mistyped, _ := errors.AsType[*json.UnmarshalTypeError](err)
	switch session := report.Session; {
	case err != nil && mistyped == nil:
		return nil, fmt.Errorf("it is not whole JSON (%w)"+remedy, err)
	case session == nil:
		return nil, errors.New("it is not a report of play" + remedy)
	case report.Version > 1:
		return nil, fmt.Errorf("it has version %d of the format, which needs a newer gdnetlint", report.Version)
	case mistyped != nil:
		return nil, fmt.Errorf("it is damaged: `%s` cannot be a JSON %s", mistyped.Field, mistyped.Value)
	case session.Failure != "":
		return nil, errors.New("it has no figures, since no session started: " + session.Failure)
	case !session.plausible():
		return nil, errors.New("it is damaged: its peers or their figures are missing or out of range")
	case session.Peers[0].Up == 0:
		return nil, errors.New("it has no figures, since no traffic was measured in that session")
	}
	return &report.Session.Summary, nil
}

func (s *Summary) plausible() bool {
	wrong := func(figure float64) bool { return figure < 0 || figure > 1e9 }
	return len(s.Peers) > 0 && (s.Peers[0].Role == ListenServer || s.Peers[0].Role == DedicatedServer) &&
		s.Joined >= 0 && s.Joined < len(s.Peers) && !wrong(s.Seconds) &&
		!slices.ContainsFunc(s.Peers, func(p Peer) bool { return wrong(p.Up) || wrong(p.RoundTrip) }) &&
		!slices.ContainsFunc(s.Traffic, func(source Source) bool { return wrong(source.Rate) })
}
