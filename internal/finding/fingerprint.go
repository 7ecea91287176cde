package finding

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
)

// Fingerprints returns, for sorted findings, a text that tells each from all the others and
// survives moved lines. relative turns a file's path into one that is the same on every machine.
func Fingerprints(findings []Finding, relative func(path string) string) []string {
	prints := make([]string, len(findings))
	seen := map[string]int{}
	for i, found := range findings {
		key := fmt.Sprintf("%q", []string{found.Rule, relative(found.At.File.Path), found.Symbol, found.Digest})
		seen[key]++
		sum := sha256.Sum256(fmt.Appendf(nil, "%s %d", key, seen[key]))
		prints[i] = hex.EncodeToString(sum[:16])
	}
	return prints
}
