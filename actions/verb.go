// Package actions gives steps their meaning: the table of verbs and agent
// tools, and the one executor that runs them on a session. It knows no terminal.
//
// A verb is one row of the table. Parsing, printing, completion, help, the
// tools' schemas and the reference in the manual all derive from the rows.
package actions

import (
	"context"
	"strings"
)

// Verb is a row of the table: a verb of the step language, or an agent tool.
type Verb struct {
	Name    string
	Summary string
	// Forms are the ways to write the verb's arguments, tried in order. A tool has one.
	Forms []Form
	// Tool marks an agent tool, which takes its arguments by name.
	Tool bool
	// Guidance tells an agent when to use a tool, and when not to.
	Guidance string
	// Passive marks a verb that leaves the page as it is.
	Passive bool

	run runFunc
}

// runFunc does a verb's work. What it does not say in the call's result, it returns as a page.Error.
type runFunc func(ctx context.Context, c *call) error

// Form is one way to write a verb's arguments. It has at most one Keyword.
type Form []Param

// ParamKind is the type of a parameter.
type ParamKind uint8

// The kinds of parameter. A step keeps a Keyword in its Mode, the next two kinds
// in its Targets, numbers in its Numbers, and the others in its Texts.
const (
	KeywordParam ParamKind = iota
	TargetParam
	SelectorParam
	NumberParam
	IntegerParam
	// TextParam takes the rest of the line when it comes last.
	TextParam
	// WordParam is text that never takes more than one word.
	WordParam
	// ProseParam is the rest of the line, whatever quotes or dollars it holds.
	ProseParam
	URLParam
	FileParam
	KeyParam
	BoolParam
)

// Param is a parameter of a verb.
type Param struct {
	Name string
	Kind ParamKind
	// Choices are the words that a Keyword may be.
	Choices  []string
	Optional bool
	// Repeats lets the last parameter be given several times.
	Repeats bool
	// Private marks text that may be a secret, and so is never shown in a fault.
	Private bool

	// Summary, Default and NotNegative describe a tool's parameter.
	Summary     string
	Default     any
	NotNegative bool
}

// Verbs returns the table: the verbs of the step language, then the agent tools.
func Verbs() []Verb {
	var verbs []Verb
	for _, section := range sections() {
		verbs = append(verbs, section()...)
	}
	return verbs
}

// sections are the parts of the table. Each is built when it is needed: as a
// variable it would depend on itself, through the rows' run functions.
func sections() []func() []Verb {
	return []func() []Verb{navigationVerbs, pointerVerbs, inputVerbs, readingVerbs, labVerbs, tools}
}

// Lookup finds a row by name, in any letter case, with or without the
// "mshtools-" that some agents put before a tool's.
func Lookup(name string) (Verb, bool) {
	name, prefixed := strings.CutPrefix(strings.ToLower(name), ToolPrefix)
	for _, section := range sections() {
		for _, verb := range section() {
			if verb.Name == name && (verb.Tool || !prefixed) {
				return verb, true
			}
		}
	}
	return Verb{}, false
}

// Usage spells out each form: "drag T by X Y".
func (v Verb) Usage() []string {
	usage := make([]string, len(v.Forms))
	for i, form := range v.Forms {
		words := make([]string, len(form))
		for j, param := range form {
			words[j] = param.usage(v.Tool)
		}
		if v.Tool {
			usage[i] = v.Name + "(" + strings.Join(words, ", ") + ")"
		} else {
			usage[i] = strings.TrimSpace(v.Name + " " + strings.Join(words, " "))
		}
	}
	return usage
}

func (p Param) usage(named bool) string {
	word := p.Name
	if p.Kind == KeywordParam && !named {
		word = strings.Join(p.Choices, "|")
	}
	if p.Repeats {
		word += "…"
	}
	if p.Optional {
		return "[" + word + "]"
	}
	return word
}

func keyword(choices ...string) Param { return Param{Kind: KeywordParam, Choices: choices} }

func target() Param { return Param{Name: "T", Kind: TargetParam} }

func param(name string, kind ParamKind) Param { return Param{Name: name, Kind: kind} }

func (p Param) optional() Param { p.Optional = true; return p }

func (p Param) repeats() Param { p.Repeats = true; return p }

func (p Param) private() Param { p.Private = true; return p }

func takes(params ...Param) []Form { return []Form{params} }
