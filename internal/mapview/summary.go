package mapview

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"gdnetlint/internal/lists"
	"gdnetlint/internal/netmap"
)

// point is a line of the summary that opens a map.
type point struct {
	Label, Text string
	// Project is empty if the point is about all of them, or the map has only one.
	Project string
	// Anchor is the id of the section that says more, if there is one.
	Anchor string
}

// Points returns the summary.
func (d *document) Points() []point {
	if len(d.Projects) == 0 {
		return nil
	}
	var peers, servers []point
	for _, p := range d.Parts() {
		name := ""
		if len(d.Projects) > 1 {
			name = p.Name
		}
		peers = append(peers, point{"Peers", describePeers(p.Project) + "; " + describeSize(p.Project), name, p.Anchor("project")})
		if p.Upload != nil {
			requests := point{Label: "Requests", Text: requestsSummary(p.Project), Project: name}
			if len(p.Requests) > 0 {
				requests.Anchor = p.Anchor("requests")
			}
			servers = append(servers, requests, point{"Server upload", costSummary(p.Project, d.Map), name, p.Anchor("cost")})
		}
	}
	if !d.played {
		peers = append(peers, d.findingsPoint())
	}
	return append(peers, servers...)
}

func describePeers(p netmap.Project) string {
	var roles, transports []string
	for _, role := range []struct{ starts, words string }{{"server", "as the server"}, {"client", "as a client"}} {
		var places []string
		for _, e := range p.Endpoints {
			if e.Starts == role.starts {
				places = lists.AppendNew(places, fmt.Sprintf("`%s:%d`", path.Base(e.At.Path), e.At.Line))
				transports = lists.AppendNew(transports, e.Transport)
			}
		}
		switch {
		case len(places) > 1:
			roles = append(roles, fmt.Sprintf("%s (%s and %d more)", role.words, places[0], len(places)-1))
		case len(places) == 1:
			roles = append(roles, fmt.Sprintf("%s (%s)", role.words, places[0]))
		case strings.Contains(p.Role, role.starts):
			roles = append(roles, role.words)
		}
	}
	text := "no code was found that hosts or joins"
	if len(roles) > 0 {
		text = "runs " + strings.Join(roles, " and ")
	}
	if len(transports) > 0 && !slices.Contains(transports, netmap.Unknown) {
		text += ", over " + strings.Join(transports, " or ")
	}
	return text
}

func describeSize(p netmap.Project) string {
	rpcs := map[netmap.Named]bool{}
	for _, u := range p.Units {
		for _, rpc := range u.RPCs {
			rpcs[rpc.Named] = true
		}
	}
	return howMany(len(rpcs), "RPC", "RPCs") + " in " + howMany(len(p.Units), "networked scene or script", "networked scenes and scripts")
}

func (d *document) findingsPoint() point {
	var counts []string
	for _, severity := range severities {
		if n := len(lists.Filter(d.Findings, func(f netmap.Finding) bool { return f.Severity == severity })); n > 0 {
			counts = append(counts, howMany(n, severity, severity+"s"))
		}
	}
	if len(counts) == 0 {
		return point{Label: "Findings", Text: "no errors or warnings"}
	}
	return point{Label: "Findings", Text: strings.Join(counts, ", "), Anchor: "findings"}
}

func howMany(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
