package actions

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"dowser/actions/script"
	"dowser/session/page"
)

// Step is one thing to do. It comes from [Parse], or is built in code:
//
//	Step{Args: &Drag{Source: Number(3), Place: ModeBefore, Destination: Selector("#done")}}
//	Step{Args: &Type{Target: Pinned(row), Text: Text{Value: "ada"}}}
//
// Copies of a Step share its Args: use [Step.Clone] before changing them.
type Step struct {
	// Args say which verb it is, by their type. They are nil if the step could not be parsed.
	Args Args

	// Line is the step's line in its script, or 0.
	Line int
	// Comments are the comment lines above it, without their "#".
	Comments []string

	// source is the step as it was typed, which is how results echo it. A clone has none.
	source string
}

// Target is the element that a step acts on: Element if that is set, else the
// match of Selector if that is set, else the element that had the number Index.
type Target struct {
	Index    int
	Selector string
	Element  *page.Element

	// Masked says that a secret in Selector has been replaced, so that it no longer matches.
	Masked bool
}

// Number targets the element that had this number in the actor's last list.
func Number(index int) Target { return Target{Index: index} }

// Selector targets the one visible match of a selector.
func Selector(text string) Target { return Target{Selector: text} }

// Pinned targets the very row that a user chose, whatever its number is by now.
func Pinned(e page.Element) Target { return Target{Index: e.Index, Element: &e} }

// String is the target's selector, or its number.
func (t Target) String() string { return cmp.Or(t.Selector, strconv.Itoa(t.Index)) }

// Text is a textual argument.
type Text struct {
	// Value is the text, or the name of a Secret.
	Value string
	// Secret says that the text is read from DOWSER_SECRET_<Value>.
	Secret bool
	// Masked says that a secret in Value has been replaced by its name.
	Masked bool
}

// String is the text, or $NAME.
func (t Text) String() string {
	if t.Secret {
		return "$" + t.Value
	}
	return t.Value
}

// Is reports whether the step's arguments have the given type: step.Is[*Hover]().
func (s Step) Is[A Args]() bool { _, is := s.Args.(A); return is }

// Verb returns the step's row, which is zero if it has no Args.
func (s Step) Verb() Verb {
	if s.Args == nil {
		return Verb{}
	}
	return rowOf(s.Args)
}

// params are those of the first form that the arguments fit, if there is one.
func (s Step) params() Form {
	for _, form := range s.Verb().Forms {
		if form.fits() {
			return form
		}
	}
	return nil
}

// Targets points at the step's targets, in the order written.
func (s Step) Targets() []*Target { return valuesOf[Target](s.params()...) }

// Texts points at the step's texts, which include URLs, files and keys.
func (s Step) Texts() []*Text { return valuesOf[Text](s.params()...) }

// URL points at the text that is an address, or is nil.
func (s Step) URL() *Text {
	for _, param := range s.params() {
		if texts := valuesOf[Text](param); param.Kind == URLParam && texts != nil {
			return texts[0]
		}
	}
	return nil
}

// Keyword is the step's first keyword, or "".
func (s Step) Keyword() (word string) {
	for _, param := range s.params() {
		word = cmp.Or(word, param.keyword())
	}
	return word
}

// Clone returns a copy whose arguments can be changed.
func (s Step) Clone() Step {
	if s.Args != nil {
		s.Args, s.source = cloneArgs(s.Args), ""
	}
	return s
}

// String writes the step so that [Parse] reads it back.
func (s Step) String() string {
	verb, form := s.Verb(), s.params()
	var words []string
	for i, param := range form {
		for _, value := range param.values() {
			var word string
			switch value := value.(type) {
			case *Target:
				word = writeTarget(verb, *value, form.takesRest(i))
			case *Text:
				word = writeText(verb, param, *value)
			case *Mode:
				word = writeText(verb, param, Text{Value: string(*value)})
			case *float64:
				word = FormatNumber(*value)
			case *int:
				word = strconv.Itoa(*value)
			case *bool:
				word = cmp.Or(param.keyword(), strconv.FormatBool(*value))
			}
			if verb.Tool {
				word = param.Name + "=" + word
			}
			words = append(words, word)
		}
	}
	return verb.write(words)
}

func writeTarget(verb Verb, t Target, rest bool) string {
	text := t.String()
	first := strings.ToLower(text[:firstSpace(text)])
	isKeyword := slices.ContainsFunc(slices.Concat(verb.Forms...), func(p Param) bool { return slices.Contains(p.Choices, first) })
	if isKeyword || isCombinator(first) || strings.HasPrefix(first, "--") {
		return script.Quote(text)
	}
	if rest {
		return script.AsRest(text)
	}
	return script.AsWord(text)
}

func writeText(verb Verb, param Param, text Text) string {
	switch {
	case text.Secret:
		return text.String()
	case verb.Tool:
		return script.QuoteJSON(text.Value)
	case param.Kind == ProseParam:
		return script.AsRest(text.Value)
	case param.Kind == TextParam, param.Kind == WordParam, isCombinator(text.Value):
		return script.Quote(text.Value)
	default:
		return script.AsWord(text.Value)
	}
}

// FormatNumber writes a number as a step does, without an exponent.
func FormatNumber(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

// echo is how a result shows the step.
func (s Step) echo() string { return cmp.Or(page.Defuse(strings.TrimSpace(s.source)), s.String()) }
