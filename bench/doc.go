// Package bench times the whole program beside others. docs/performance.md has the figures and the commands.
package bench
