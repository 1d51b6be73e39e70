package actions

import (
	"slices"
	"strconv"
	"strings"

	"dowser/actions/script"
	"dowser/session/page"
)

// Step is one thing to do. It comes from [Parse], or is built in code:
//
//	Step{Verb: "drag", Mode: ModeBefore, Targets: []Target{Number(3), Selector("#done")}}
//	Step{Verb: "type", Targets: []Target{Pinned(row)}, Texts: []Text{{Value: "ada"}}}
//
// Copies of a Step share its slices: clone one before changing it.
type Step struct {
	// Verb is the name of a row of the table.
	Verb string
	// Mode is the step's keyword, if it has one: the "before" of a drag.
	Mode string
	// Targets, Texts and Numbers are the other arguments by type, each in the
	// order written. URLs, files and keys are Texts.
	Targets []Target
	Texts   []Text
	Numbers []float64
	// Args are an agent tool's arguments, each a Text, a float64 or a bool.
	Args map[string]any

	// Line is the step's line in its script, or 0.
	Line int
	// Comments are the comment lines above it, without their "#".
	Comments []string

	// source is the step as it was typed, which is how results echo it.
	source string
}

// Target is the element that a step acts on: Element if that is set, else the
// match of Selector if that is set, else the element that had the number Index.
type Target struct {
	Index    int
	Selector string
	Element  *page.Element

	// masked says that a secret in Selector has been replaced, so that it no longer matches.
	masked bool
}

// Number targets the element that had this number in the actor's last list.
func Number(index int) Target { return Target{Index: index} }

// Selector targets the one visible match of a selector.
func Selector(text string) Target { return Target{Selector: text} }

// Pinned targets the very row that a user chose, whatever its number is by now.
func Pinned(e page.Element) Target { return Target{Index: e.Index, Element: &e} }

// String is the target's selector, or its number.
func (t Target) String() string {
	if t.Selector != "" {
		return t.Selector
	}
	return strconv.Itoa(t.Index)
}

// Text is a textual argument.
type Text struct {
	// Value is the text, or the name of a Secret.
	Value string
	// Secret says that the text is read from DOWSER_SECRET_<Value>.
	Secret bool

	// masked says that a secret in Value has been replaced by its name.
	masked bool
}

// String is the text, or $NAME.
func (t Text) String() string {
	if t.Secret {
		return "$" + t.Value
	}
	return t.Value
}

// String writes the step so that [Parse] reads it back.
func (s Step) String() string {
	verb, _ := Lookup(s.Verb)
	if verb.Tool {
		return s.callString(verb)
	}
	form, _ := s.form(verb)
	words := []string{s.Verb}
	targets, texts, numbers := s.Targets, s.Texts, s.Numbers
	for i, param := range form {
		switch param.Kind {
		case KeywordParam:
			if s.Mode != "" {
				words = append(words, s.Mode)
			}
		case TargetParam, SelectorParam:
			words, targets = append(words, writeTarget(verb, targets[0], form.takesRest(i))), targets[1:]
		case NumberParam, IntegerParam:
			if len(numbers) > 0 {
				words, numbers = append(words, writeNumber(numbers[0])), numbers[1:]
			}
		default:
			count := min(len(texts), 1)
			if param.Repeats {
				count = len(texts)
			}
			if s.Mode == ModeViewport {
				param.Kind = KeyParam // a size needs no quotes
			}
			for _, text := range texts[:count] {
				words = append(words, writeText(param, text))
			}
			texts = texts[count:]
		}
	}
	return strings.Join(words, " ")
}

// form finds the form of verb that the step's arguments fill.
func (s Step) form(verb Verb) (Form, bool) {
	i := slices.IndexFunc(verb.Forms, s.fills)
	if i < 0 {
		return nil, false
	}
	return verb.Forms[i], true
}

func (s Step) fills(form Form) bool {
	keywords, targets, texts, numbers := min(len(s.Mode), 1), len(s.Targets), len(s.Texts), len(s.Numbers)
	for _, param := range form {
		left := &texts
		switch param.Kind {
		case KeywordParam:
			if left = &keywords; s.Mode != "" && !slices.Contains(param.Choices, s.Mode) {
				return false
			}
		case TargetParam, SelectorParam:
			left = &targets
		case NumberParam, IntegerParam:
			left = &numbers
		default:
		}
		switch {
		case *left == 0 && !param.Optional:
			return false
		case *left == 0 || param.Repeats:
			*left = 0
		default:
			*left--
		}
	}
	return keywords+targets+texts+numbers == 0
}

// takesRest reports whether the target at i is the form's only one and comes
// last, so that it runs to the end of the line.
func (f Form) takesRest(i int) bool {
	return i == len(f)-1 && !slices.ContainsFunc(f[:i], func(p Param) bool { return p.Kind == TargetParam })
}

func writeTarget(verb Verb, t Target, rest bool) string {
	text := t.String()
	first := strings.ToLower(text[:firstSpace(text)])
	for _, form := range verb.Forms {
		if slices.ContainsFunc(form, func(p Param) bool { return slices.Contains(p.Choices, first) }) || isCombinator(first) {
			return script.Quote(text)
		}
	}
	if rest {
		return script.AsRest(text)
	}
	return script.AsWord(text)
}

func writeText(param Param, text Text) string {
	switch {
	case text.Secret:
		return text.String()
	case param.Kind == ProseParam:
		return script.AsRest(text.Value)
	case param.Kind == TextParam, param.Kind == WordParam, isCombinator(text.Value):
		return script.Quote(text.Value)
	default:
		return script.AsWord(text.Value)
	}
}

func writeNumber(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

func (s Step) callString(tool Verb) string {
	var args []string
	for _, param := range tool.Forms[0] {
		switch value := s.Args[param.Name].(type) {
		case Text:
			if value.Secret {
				args = append(args, param.Name+"="+value.String())
			} else {
				args = append(args, param.Name+"="+script.QuoteJSON(value.Value))
			}
		case float64:
			args = append(args, param.Name+"="+writeNumber(value))
		case bool:
			args = append(args, param.Name+"="+strconv.FormatBool(value))
		}
	}
	return s.Verb + "(" + strings.Join(args, ", ") + ")"
}

// typed is the step as it was typed, or nothing if it has been changed since.
func (s Step) typed() string {
	if s.source != "" {
		if original, err := Parse(s.source); err == nil && original.String() == s.String() {
			return s.source
		}
	}
	return ""
}

// echo is how a result shows the step.
func (s Step) echo() string {
	if typed := s.typed(); typed != "" {
		return page.Defuse(strings.TrimSpace(typed))
	}
	return s.String()
}
