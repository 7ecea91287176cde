// Package setup holds the rules about the project's settings, version and exports.
package setup

import "gdnetlint/rules/internal/rule"

// Rules returns them in the order of the documentation.
func Rules() []*rule.Rule {
	return []*rule.Rule{
		godot3Name(),
		renamedAPI(),
		engineVersionMismatch(),
		webTransport(),
		androidInternetPermission(),
		webRTCNativeMissing(),
		uncappedHeadlessFPS(),
		serverExportMode(),
		serverStdoutFlush(),
		serverFilesInClient(),
	}
}

type pass struct{ *rule.Pass }
