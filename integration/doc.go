// Package integration tests the hooks, the action, the release and the documented workflows with the real tools,
// and holds the documentation against the repository.
//
// A test skips when its tool is not on PATH, and fails instead when GDNETLINT_REQUIRE_TOOLS is set.
package integration
