package console

import (
	"regexp"
	"sync"
)

// pattern compiles an expression when it is first used. Doing all of them at the start would cost every check half a millisecond.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
