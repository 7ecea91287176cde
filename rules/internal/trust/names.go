package trust

import (
	"slices"
	"strings"

	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/taint"
)

// The words in this file are weak evidence. They choose how grave a finding is or how it is put, and never whether there is one.

func endsInWord(name, words string) bool {
	parts := netops.WordsOf(name)
	return len(parts) > 0 && slices.Contains(strings.Fields(words), parts[len(parts)-1])
}

// soundsVital reports whether a name suggests health, score, inventory or position.
func soundsVital(name string) bool {
	_, vital := taint.VitalKind(name)
	return vital
}

// soundsLikeAmount reports whether a name suggests that a larger value is an advantage.
func soundsLikeAmount(name string) bool {
	return endsInWord(name, "speed direction dir motion movement velocity force damage strength power range cooldown mana stamina energy level")
}

// soundsLikeChoice reports whether a name suggests one of several things, so that its size means nothing.
func soundsLikeChoice(name string) bool {
	return endsInWord(name, "id peer index idx slot type kind state mode team seed tick seq sequence frame")
}

func soundsLikeCaller(param *resolve.Var) bool {
	typ, parts := param.Declared().Name, netops.WordsOf(param.Name)
	return (typ == "" || typ == "int") && endsInWord(param.Name, "id") &&
		slices.Contains([]string{"sender", "caller", "requester", "requesting", "my", "own"}, parts[0])
}

func soundsLikeServer(name string) bool {
	return netops.HasWord(name, func(word string) bool { return word == "server" || word == "host" })
}
