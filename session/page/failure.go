package page

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Failure is an [Error] in words, as a result and the journal hold it.
type Failure struct {
	Kind    ErrorKind `json:"kind"`
	Message string    `json:"message"`
	Line    int       `json:"line,omitempty"`
	Column  int       `json:"column,omitempty"`
}

// Phrase is a format whose arguments stay values until it is worded. Three types
// are the reader's to word: an [Element], a list of them, and a [Step].
type Phrase struct {
	format string
	args   []any
}

// Phrasef makes a phrase that can be an argument of another.
func Phrasef(format string, args ...any) Phrase { return Phrase{format, args} }

// IsZero reports whether the phrase says nothing.
func (p Phrase) IsZero() bool { return p.format == "" }

// String words the phrase for a script.
func (p Phrase) String() string { return Audience{}.word(p) }

// Step is a step that advice names, or its start: "click --force".
type Step string

// Audience is whoever reads a failure. The zero value is someone who writes scripts and has no list.
type Audience struct {
	// List gives its numbers to the elements that a failure names without one.
	List *Snapshot
	// Name says how this reader takes a step, or "" if they cannot, and so get no such advice.
	Name func(Step) string
}

// For words the error for a reader.
func (e *Error) For(reader Audience) *Failure {
	clauses := []string{e.before + e.Cause(reader)}
	for _, note := range e.Notes {
		clauses = append(clauses, reader.word(note))
	}
	for _, advice := range e.Advice {
		var ways []string
		for _, way := range advice {
			ways = append(ways, reader.word(way))
		}
		clauses = append(clauses, joinSome(ways, ", or "))
	}
	return &Failure{Kind: e.Kind, Message: joinSome(clauses, "; "), Line: e.Line, Column: e.Column}
}

// Cause words the subject and the obstacle alone.
func (e *Error) Cause(reader Audience) string {
	if e.Subject.Role == "" {
		return reader.word(e.Obstacle)
	}
	return e.Subject.String() + " " + reader.word(e.Obstacle)
}

// word returns "" for a phrase that names a step which the reader cannot take.
func (a Audience) word(p Phrase) string {
	args := slices.Clone(p.args)
	for i, arg := range args {
		switch arg := arg.(type) {
		case Element:
			args[i] = a.number(arg)
		case []Element:
			names := make([]string, len(arg))
			for j, e := range arg {
				names[j] = a.number(e).String()
			}
			args[i] = strings.Join(names, ", ")
		case Phrase:
			args[i] = a.word(arg)
		case Step:
			if args[i] = arg.String(); a.Name != nil {
				args[i] = a.Name(arg)
			}
			if args[i] == "" {
				return ""
			}
		}
	}
	return fmt.Sprintf(p.format, args...)
}

// number prefers the reader's row, which also has what tells it from its twins.
func (a Audience) number(e Element) Element {
	if row, listed := a.List.Find(e.Ref); listed && e.Index == Unlisted {
		return row
	}
	return e
}

// String writes the step as a script does.
func (s Step) String() string { return "`" + string(s) + "`" }

// Verb is the step's first word.
func (s Step) Verb() string {
	verb, _, _ := strings.Cut(string(s), " ")
	return verb
}

func argument[T any](p Phrase) (found T, ok bool) {
	for _, arg := range p.args {
		if inner, nested := arg.(Phrase); nested {
			found, ok = argument[T](inner)
		} else {
			found, ok = arg.(T)
		}
		if ok {
			break
		}
	}
	return found, ok
}

func joinSome(parts []string, separator string) string {
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), separator)
}

// MarshalJSON writes the error as the [Failure] that a script is given.
func (e *Error) MarshalJSON() ([]byte, error) { return json.Marshal(e.For(Audience{})) }
