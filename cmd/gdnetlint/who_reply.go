package main

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/project"
	"gdnetlint/internal/report"
	"gdnetlint/internal/spelling"
	"gdnetlint/internal/who"
)

// replyVersion changes when a field of who's JSON goes, or changes its meaning.
const replyVersion = 1

// reply is what who prints.
type reply struct {
	Version  int        `json:"version"`
	Location replyPlace `json:"location"`
	// Status is "known", "unknown", "nobody" or "member".
	Status    string        `json:"status"`
	Label     string        `json:"label"`
	Summary   string        `json:"summary"`
	Function  *replyFunc    `json:"function,omitempty"`
	RunsOn    who.Peers     `json:"runs_on"`
	EnteredBy who.Peers     `json:"entered_by,omitempty"`
	Chains    [][]replyStep `json:"chains"`
	Reason    *replyStep    `json:"reason,omitempty"`
	Member    *replyMember  `json:"member,omitempty"`

	display func(path string) string
}

type replyPlace struct {
	Path    string `json:"path"`
	Line    int    `json:"line"`
	EndLine int    `json:"end_line"`
}

type replyFunc struct {
	// Name is empty for a lambda or an accessor.
	Name     string     `json:"name"`
	Location replyPlace `json:"location"`
}

type replyMember struct {
	Name    string        `json:"name"`
	Writers []replyAccess `json:"writers"`
	Readers []replyAccess `json:"readers"`
	Carrier string        `json:"carrier"`
	// Evidence is nil if nothing carries the member.
	Evidence   *replyStep `json:"evidence,omitempty"`
	LateJoiner string     `json:"late_joiner"`
}

type replyAccess struct {
	RunsOn who.Peers `json:"runs_on"`
	replyStep
}

type replyStep struct {
	Message  string     `json:"message"`
	Location replyPlace `json:"location"`
}

func newReply(answer who.Answer, line project.Location, display func(string) string) *reply {
	r := &reply{
		Version: replyVersion, Status: "known", Label: answer.Label(), Summary: answer.Summary(),
		RunsOn: append(who.Peers{}, answer.Peers...), EnteredBy: answer.Entering, Chains: [][]replyStep{}, display: display,
	}
	r.Location, r.Function = r.place(line), &replyFunc{spelling.Of(answer.Func).Code(answer.Func.Name), r.place(who.Extent(answer.Func))}
	for _, chain := range answer.Chains() {
		r.Chains = append(r.Chains, r.steps(chain...))
	}
	if why := answer.Why(); why != nil {
		r.Status, r.Reason = "unknown", &r.steps(*why)[0]
	}
	if answer.Unrun {
		r.Status = "nobody"
	}
	return r
}

func newMemberReply(member who.Member, line project.Location, display func(string) string) *reply {
	r := &reply{Version: replyVersion, Status: "member", Summary: member.Summary(), RunsOn: who.Peers{}, Chains: [][]replyStep{}, display: display}
	r.Location, r.Member = r.place(line), &replyMember{
		Name: member.Var.Name, Writers: r.accesses(member.Writers), Readers: r.accesses(member.Readers),
		Carrier: member.Carriage.Carrier.String(), LateJoiner: member.LateJoiner.String(),
	}
	if evidence := member.Carriage.Evidence; evidence != nil {
		r.Member.Evidence = &r.steps(*evidence)[0]
	}
	return r
}

func (r *reply) accesses(accesses []who.Access) []replyAccess {
	listed := make([]replyAccess, len(accesses))
	for i, access := range accesses {
		listed[i] = replyAccess{append(who.Peers{}, access.Peers...), replyStep{access.Describe(), r.place(access.At)}}
	}
	return listed
}

func stepsOf(accesses []replyAccess) (steps []replyStep) {
	for _, access := range accesses {
		steps = append(steps, access.replyStep)
	}
	return steps
}

func (r *reply) place(at project.Location) replyPlace {
	end, _ := at.File.Position(at.End)
	return replyPlace{r.display(at.File.Path), at.Line(), end}
}

func (r *reply) steps(evidence ...flow.Evidence) []replyStep {
	steps := make([]replyStep, len(evidence))
	for i, step := range evidence {
		steps[i] = replyStep{step.Says, r.place(step.At)}
	}
	return steps
}

func (p replyPlace) String() string { return fmt.Sprintf("%s:%d", p.Path, p.Line) }

func (r *reply) writeJSON(w io.Writer) error { return report.EncodeASCII(w, r) }

func (r *reply) writeText(w io.Writer) error {
	lines := []string{fmt.Sprintf("%s: %s", r.Location, cmp.Or(r.Label, r.Status)), r.Summary}
	list := func(heading string, steps ...replyStep) {
		if len(steps) > 0 {
			lines = append(lines, "", heading)
		}
		for _, step := range steps {
			lines = append(lines, fmt.Sprintf("  %s: %s", step.Location, step.Message))
		}
	}
	for i, chain := range r.Chains {
		if i == 0 {
			list("How it gets there:", chain...)
		} else {
			list("Also:", chain...)
		}
	}
	if r.Reason != nil {
		list("Why:", *r.Reason)
	}
	if member := r.Member; member != nil {
		list("Writers:", stepsOf(member.Writers)...)
		list("Readers:", stepsOf(member.Readers)...)
		if member.Evidence != nil {
			list("Carrier:", *member.Evidence)
		}
	}
	for i, line := range lines {
		lines[i] = report.Visible(line)
	}
	_, err := fmt.Fprintln(w, strings.Join(lines, "\n"))
	return err
}
