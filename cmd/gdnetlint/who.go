package main

import (
	"fmt"
	"io/fs"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"gdnetlint/internal/project"
	"gdnetlint/internal/who"
)

const whoHelp = `Says which peers run a line of a script, and shows the chain of calls, signals and RPCs that leads there.
On a function's header it answers for the function. On a member variable it lists who writes it, who reads it,
and what carries it to other peers. What is not known says why.

Exit status: 0 there is an answer, even if it is "unknown", 2 the place is no line of code or could not be read.`

// asker holds the flags of who.
type asker struct {
	format   choice
	function bool
	config   string
}

func newWhoCommand() *cobra.Command {
	a := &asker{format: choice{"text", []string{"text", "json"}}}
	command := &cobra.Command{
		Use:     "who FILE:LINE",
		Short:   "Say which peers run a line, and why",
		Long:    whoHelp,
		Example: "  gdnetlint who player/player.gd:42",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf("who takes one place, such as `player.gd:42`, and got %d", len(args))
			}
			return nil
		},
		RunE: a.run,
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.Var(&a.format, "format", "output format")
	flags.BoolVar(&a.function, "function", false, "answer for the whole function around the line")
	flags.StringVar(&a.config, "config", "", "read the settings from `FILE`, not the nearest gdnetlint.toml")
	return command
}

// splitPlace also takes FILE:LINE:COLUMN, which is how findings are printed.
func splitPlace(place string) (file string, line int, err error) {
	cutNumber := func(text string) (string, int, bool) {
		colon := strings.LastIndexByte(text, ':')
		number, err := strconv.Atoi(text[colon+1:])
		return text[:max(colon, 0)], number, colon > 0 && err == nil
	}
	file, line, ok := cutNumber(place)
	if !ok {
		return "", 0, fmt.Errorf("%s is no place; give FILE:LINE, such as `player.gd:42`", quoted(place))
	}
	if shorter, number, ok := cutNumber(file); ok {
		file, line = shorter, number
	}
	switch {
	case line < 1:
		return "", 0, fmt.Errorf("%s is no place; lines start at 1", quoted(place))
	case strings.HasPrefix(file, "res://"):
		return "", 0, fmt.Errorf("give %s as a path on disk, without `res://`", quoted(file))
	}
	return file, line, nil
}

func (a *asker) run(command *cobra.Command, args []string) error {
	file, number, err := splitPlace(args[0])
	if err != nil {
		return err
	}
	s, err := openSession(command, []string{file}, a.config)
	if err != nil {
		return err
	}
	name := s.options.Paths[0]
	if info, err := fs.Stat(s.volume.FS, name); err == nil && info.IsDir() || !project.IsScript(name) {
		return fmt.Errorf("%s is not a GDScript or C# file", quoted(file))
	}
	for _, game := range s.load(s.options) {
		source := who.File(game, name)
		if source == nil {
			continue
		}
		if last := source.Line(source.LineCount()); number > last.Line() || number == last.Line() && last.Text() == "" {
			return fmt.Errorf("%s ends before line %d", quoted(file), number)
		}
		reply, ok := a.ask(who.New(game), source.Line(number), s.volume.Display)
		if !ok {
			return outsideCode(file, number, game.Problems(), source)
		}
		if a.format.value == "json" {
			return reply.writeJSON(command.OutOrStdout())
		}
		return reply.writeText(command.OutOrStdout())
	}
	return fmt.Errorf("%s was not read: it is unreadable, generated, no part of a game, in a Godot 3 project, or in a folder that Godot ignores", quoted(file))
}

func (a *asker) ask(answers *who.Game, line project.Location, display func(string) string) (*reply, bool) {
	fn, member := answers.FuncAt(line), answers.MemberAt(line)
	switch {
	case member != nil:
		return newMemberReply(answers.OfMember(member), line, display), true
	case fn == nil:
		return nil, false
	case a.function:
		return newReply(answers.OfFunc(fn), line, display), true
	}
	return newReply(answers.OfLine(fn, line), line, display), true
}

func outsideCode(file string, number int, problems []project.Problem, source *project.File) error {
	for _, problem := range problems {
		if problem.At.File == source {
			return fmt.Errorf("line %d of %s is in no function that could be read; line %d has a syntax error", number, quoted(file), problem.At.Line())
		}
	}
	return fmt.Errorf("line %d of %s is in no function, and declares no variable", number, quoted(file))
}
