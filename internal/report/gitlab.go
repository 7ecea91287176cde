package report

import "io"

type gitlabIssue struct {
	Description string         `json:"description"`
	CheckName   string         `json:"check_name"`
	Fingerprint string         `json:"fingerprint"`
	Severity    string         `json:"severity"`
	Location    gitlabLocation `json:"location"`
}

type gitlabLocation struct {
	Path  string      `json:"path"`
	Lines gitlabLines `json:"lines"`
}

type gitlabLines struct {
	Begin int `json:"begin"`
}

func writeGitLab(w io.Writer, r *Report) error {
	issues := []gitlabIssue{}
	for _, e := range r.entries() {
		issues = append(issues, gitlabIssue{
			Description: Visible(e.Message), CheckName: e.Rule, Fingerprint: e.fingerprint,
			Severity: level(e.Severity, "info", "major", "critical"),
			Location: gitlabLocation{r.repositoryPath(e.At.File.Path), gitlabLines{e.At.Line()}},
		})
	}
	return EncodeASCII(w, issues)
}
