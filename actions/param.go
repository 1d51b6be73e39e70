package actions

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
)

// Form is one way to write a verb's arguments.
type Form []Param

// ParamKind says how an argument is read and written.
type ParamKind uint8

// The kinds of parameter.
const (
	KeywordParam ParamKind = iota
	// TargetParam is a number or a selector, and in a tool call a number.
	TargetParam
	SelectorParam
	NumberParam
	IntegerParam
	BoolParam
	// TextParam takes the rest of the line when it comes last.
	TextParam
	// ValueParam is a TextParam that is written without quotes where it can be.
	ValueParam
	// WordParam is text that never takes more than one word.
	WordParam
	// ProseParam is the rest of the line, whatever quotes or dollars it holds.
	ProseParam
	URLParam
	FileParam
	KeyParam
)

// Mode is a keyword of a step: the "before" of a drag.
type Mode string

// The keywords.
const (
	ModeNew       Mode = "new"
	ModeClose     Mode = "close"
	ModeBefore    Mode = "before"
	ModeOn        Mode = "on"
	ModeAfter     Mode = "after"
	ModeBy        Mode = "by"
	ModeDown      Mode = "down"
	ModeUp        Mode = "up"
	ModeAccept    Mode = "accept"
	ModeDismiss   Mode = "dismiss"
	ModeVisible   Mode = "visible"
	ModeHidden    Mode = "hidden"
	ModeChecked   Mode = "checked"
	ModeUnchecked Mode = "unchecked"
	ModeText      Mode = "text"
	ModeValue     Mode = "value"
	ModeURL       Mode = "url"
	ModeViewport  Mode = "viewport"
)

// Param is a parameter of a verb, bound to a field of its [Args] as package flag binds a variable.
// The field is a pointer if it must tell a zero from no value, and a slice if it can be repeated.
type Param struct {
	Name string
	Kind ParamKind
	// Choices are the words that a keyword may be.
	Choices  []string
	Optional bool

	// Summary, Default and NotNegative describe a tool's parameter.
	Summary     string
	Default     any
	NotNegative bool

	field reflect.Value
	// private marks text that is often a secret, and so is never shown in a fault.
	private bool
	// rule, if set, says when the text is a secret.
	rule secretRule
}

func takes(params ...Param) []Form { return []Form{params} }

func bind(name string, kind ParamKind, field any) Param {
	return Param{Name: name, Kind: kind, field: reflect.ValueOf(field).Elem()}
}

func target[F Target | *Target](field *F) Param { return bind("T", TargetParam, field) }

func text[F Text | *Text | []Text](name string, kind ParamKind, field *F) Param {
	return bind(name, kind, field)
}

func number[F float64 | *float64](name string, field *F) Param { return bind(name, NumberParam, field) }

func integer[F int | *int](name string, field *F) Param { return bind(name, IntegerParam, field) }

func keyword(field *Mode, choices ...Mode) Param {
	p := bind("", KeywordParam, field)
	p.Choices = mapped(choices, func(choice Mode) string { return string(choice) })
	return p
}

// flag is a keyword that is either there or not: --force.
func flag(word string, field *bool) Param {
	return Param{Kind: KeywordParam, Choices: []string{word}, Optional: true, field: reflect.ValueOf(field).Elem()}
}

func (p Param) optional() Param { p.Optional = true; return p }

func (p Param) about(summary string) Param { p.Summary = summary; return p }

func (p Param) withDefault(value any) Param { p.Default = value; return p.optional() }

func (p Param) notNegative() Param { p.NotNegative = true; return p }

func (p Param) secretIf(rule secretRule) Param { p.rule = rule; return p }

// privateIf is secretIf for a text that is also hidden in a line that cannot be parsed.
func (p Param) privateIf(rule secretRule) Param { p.private = true; return p.secretIf(rule) }

func (p Param) repeats() bool { return p.field.Kind() == reflect.Slice }

// values returns a pointer to each value that the parameter has been given.
func (p Param) values() []any {
	var values []any
	switch kind := p.field.Kind(); {
	case kind == reflect.Slice:
		for _, v := range p.field.Seq2() {
			values = append(values, v.Addr().Interface())
		}
	case p.field.IsZero() && (kind == reflect.Pointer || p.Kind == KeywordParam):
	case kind == reflect.Pointer:
		values = append(values, p.field.Interface())
	default:
		values = append(values, p.field.Addr().Interface())
	}
	return values
}

// add gives the parameter a value.
func (p Param) add(value any) {
	v, field := reflect.ValueOf(value), p.field
	switch field.Kind() {
	case reflect.Slice:
		v = reflect.Append(field, v)
	case reflect.Pointer:
		field.Set(reflect.New(field.Type().Elem()))
		field = field.Elem()
	case reflect.Bool:
		v = reflect.ValueOf(value != false) // a flag is given its word
	default:
	}
	field.Set(v.Convert(field.Type()))
}

// keyword returns the word that a keyword parameter has been given, or "".
func (p Param) keyword() string {
	switch {
	case p.Kind != KeywordParam || p.field.IsZero():
		return ""
	case p.field.Kind() == reflect.Bool:
		return p.Choices[0]
	}
	return p.field.String()
}

// fits reports whether the arguments can be written in this form.
func (f Form) fits() bool {
	return !slices.ContainsFunc(f, func(p Param) bool {
		return len(p.values()) == 0 && !p.Optional || p.keyword() != "" && !slices.Contains(p.Choices, p.keyword())
	})
}

// takesRest reports whether the target at i is the form's only one and comes
// last, so that it runs to the end of the line.
func (f Form) takesRest(i int) bool {
	return i == len(f)-1 && !slices.ContainsFunc(f[:i], func(p Param) bool { return p.Kind == TargetParam })
}

// valuesOf returns the arguments of one type, in the order written.
func valuesOf[T any](params ...Param) []*T {
	var found []*T
	for _, param := range params {
		for _, value := range param.values() {
			if value, ok := value.(*T); ok {
				found = append(found, value)
			}
		}
	}
	return found
}

// cloneArgs returns a copy that shares no value with args.
func cloneArgs(args Args) Args {
	copied := reflect.New(reflect.TypeOf(args).Elem())
	copied.Elem().Set(reflect.ValueOf(args).Elem())
	args = copied.Interface().(Args)
	for _, p := range slices.Concat(args.row().Forms...) {
		if values := p.values(); p.repeats() || p.field.Kind() == reflect.Pointer {
			p.field.SetZero()
			for _, value := range values {
				p.add(reflect.ValueOf(value).Elem().Interface())
			}
		}
	}
	return args
}

func (p Param) usage() string {
	word := cmp.Or(p.Name, strings.Join(p.Choices, "|"))
	if p.repeats() {
		word += "…"
	}
	if p.Optional {
		return "[" + word + "]"
	}
	return word
}
