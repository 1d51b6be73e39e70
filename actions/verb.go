// Package actions gives steps their meaning: the table of verbs and agent
// tools, and the one executor that runs them on a session. It knows no terminal.
//
// A verb is a struct of arguments, such as [Click], whose row method says all else
// about it. Parsing, printing, masking, completion, help, recording, the tools'
// schemas and the reference in the manual all derive from the rows.
package actions

import (
	"context"
	"strings"

	"dowser/session/page"
)

// table lists the verbs and then the agent tools, in the order of the manual.
// A new one needs an entry here, and a type with a row method.
func table() []Args {
	return []Args{
		&Visit{}, &Back{}, &Forward{}, &Reload{}, &Stop{}, &Tab{}, &Set{},
		&Click{}, &DoubleClick{}, &RightClick{}, &Hover{}, &HoverClick{}, &Drag{}, &Scroll{},
		&Type{}, &Press{}, &Select{}, &Upload{}, &Dialog{}, &Auth{},
		&List{}, &Find{}, &Wait{}, &Expect{}, &Screenshot{}, &SaveState{}, &Note{}, &Bug{},
		&Match{}, &Selectors{},
		&browserVisit{}, &browserClick{}, &browserInput{}, &browserScroll{direction: ModeDown}, &browserScroll{direction: ModeUp},
		&browserFind{}, &browserScreenshot{}, &browserState{}, &hoverAction{},
	}
}

// Args are the arguments of one verb or agent tool: a pointer to a [Click], a [Drag] and so on.
type Args interface {
	// row describes the verb. Its parameters point at the fields of this very value.
	row() Verb
}

// Verb is a row of the table: a verb of the step language, or an agent tool.
type Verb struct {
	Name    string
	Summary string
	// Forms are the ways to write the verb's arguments, tried in order. A tool has one.
	Forms []Form
	Traits
	// elsewhere are its names in other tools, for "did you mean".
	elsewhere []string

	// Words tell a person how to do the step. A verb that has none is neither recorded nor exported.
	Words func(Speaker) string
	// ReplayAs, if set, returns what a recording holds in place of a step whose target came to the element.
	ReplayAs func(page.Element) Args

	// Tool marks an agent tool, which takes its arguments by name. An agent may run nothing else.
	Tool bool
	// Guidance tells an agent when to use a tool, and when not to.
	Guidance string
	// tab is how a tool names the tab to act in, if it can.
	tab *tabChoice
	// missing, if set, names an optional argument that a tool call needs all the same, or returns "".
	missing func() string

	run  runFunc
	args Args
}

// Traits are what the rest of the program needs to know of a verb.
type Traits struct {
	Passive      bool // leaves the page as it is
	Remark       bool // its text is for those who read the results
	Loads        bool // loads a page anew
	CausesWork   bool // the page may answer with requests, which an exported test must wait for
	Waits        bool // waits until the page shows something
	WantsAbsence bool // passes if its selector matches nothing
	KeepsGesture bool // may come between the two halves of a drag or a hover-click in the TUI
	OpensMenu    bool // the rows that it adds are a menu, even without a menu's role
	TakesFirst   bool // takes the first of a selector's matches, where others call that ambiguous
	NoList       bool // answers an agent with a sentence, and no list
}

// runFunc does a verb's work. What it does not say in the call's result, it returns as a page.Error.
type runFunc func(ctx context.Context, c *call) error

// Speaker puts a step's arguments in words, for the steps to reproduce in a report.
type Speaker interface {
	// Target names what a target came to: the “Save” button.
	Target(*Target) string
	// Element is what a target came to, or zero if it was not found.
	Element(*Target) page.Element
	Text(...Text) string
	URL(Text) string
}

// says makes the Words of a verb that has no arguments.
func says(words string) func(Speaker) string { return func(Speaker) string { return words } }

// saysOf makes the Words of a verb that has only a target.
func saysOf(words string, t *Target) func(Speaker) string {
	return func(s Speaker) string { return words + " " + s.Target(t) }
}

func rowOf(args Args) Verb {
	verb := args.row()
	verb.args = args
	return verb
}

// Verbs returns the table: the verbs of the step language, then the agent tools.
func Verbs() []Verb { return mapped(table(), rowOf) }

// Lookup finds a row by name, in any letter case, with or without the
// "mshtools-" that some agents put before a tool's.
func Lookup(name string) (Verb, bool) {
	name, prefixed := strings.CutPrefix(strings.ToLower(name), ToolPrefix)
	for _, args := range table() {
		if verb := rowOf(args); verb.Name == name && (verb.Tool || !prefixed) {
			return verb, true
		}
	}
	return Verb{}, false
}

// Usage spells out each form: "drag T by X Y".
func (v Verb) Usage() []string {
	return mapped(v.Forms, func(form Form) string { return v.write(mapped(form, Param.usage)) })
}

// write puts the verb's name before its arguments.
func (v Verb) write(args []string) string {
	if v.Tool {
		return v.Name + "(" + strings.Join(args, ", ") + ")"
	}
	return strings.Join(append([]string{v.Name}, args...), " ")
}
