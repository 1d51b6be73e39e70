package script

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"dowser/session/page"
	"dowser/session/selector"
)

// Call is an agent's tool call.
type Call struct {
	Name   string
	Column int
	Args   []Arg
}

// Arg is one argument of a [Call].
type Arg struct {
	Name string
	// Value is a [SecretName], or what encoding/json makes of a value.
	Value  any
	Column int
}

// SecretName is the value of an argument that was written as $NAME.
type SecretName string

// AtCall reports whether the line is a tool call, in JSON or in call syntax.
func (s *Scanner) AtCall() bool {
	return strings.HasPrefix(s.rest, "{") || callee.MatchString(s.rest)
}

// callee matches a name with its opening parenthesis.
var callee = regexp.MustCompile(`^[\pL\p{Nd}_-]+\(`)

// Call reads {"name": "tool", "arguments": {"a": 1}} or tool(a=1). A comment may follow either.
func (s *Scanner) Call() (Call, *page.Error) {
	read := s.writtenCall
	if strings.HasPrefix(s.rest, "{") {
		read = s.jsonCall
	}
	call, fault := read()
	if fault != nil {
		return call, fault
	}
	if _ = s.take(";") || s.take(","); !s.Done() && !s.take("#") && !s.take("//") {
		return call, Faultf(s.column, "only a # comment may follow a call").Advise("write one call a line")
	}
	return call, nil
}

// JSONArgs reads a call's arguments from a JSON object, or from a string that
// holds one, which is how some model APIs log them.
func JSONArgs(raw []byte, column int) ([]Arg, *page.Error) {
	var inner string
	if json.Unmarshal(raw, &inner) == nil {
		raw = []byte(inner)
	}
	var values map[string]any
	if len(bytes.TrimSpace(raw)) > 0 && json.Unmarshal(raw, &values) != nil {
		return nil, Faultf(column, `"arguments" must be a JSON object`)
	}
	args := make([]Arg, 0, len(values))
	for _, name := range slices.Sorted(maps.Keys(values)) {
		args = append(args, Arg{Name: name, Value: values[name], Column: column})
	}
	return args, nil
}

func (s *Scanner) jsonCall() (Call, *page.Error) {
	call := Call{Column: s.column}
	raw, fault := s.json()
	if fault != nil {
		return call, fault
	}
	var logged struct {
		Name      string          `json:"name"`
		Arguments json.RawMessage `json:"arguments"`
		Input     json.RawMessage `json:"input"`
	}
	if json.Unmarshal(raw, &logged) != nil || logged.Name == "" {
		return call, Faultf(call.Column, `a call in JSON needs the tool's name: {"name": "browser_state", "arguments": {}}`)
	}
	if logged.Arguments == nil {
		logged.Arguments = logged.Input
	}
	call.Name = logged.Name
	call.Args, fault = JSONArgs(logged.Arguments, call.Column)
	return call, fault
}

func (s *Scanner) writtenCall() (Call, *page.Error) {
	end := strings.IndexByte(s.rest, '(')
	call := Call{Name: s.rest[:end], Column: s.column}
	opened := s.columnAt(end)
	s.advance(end + 1)
	for !s.take(")") {
		if s.Done() {
			return call, Faultf(opened, "this ( is never closed")
		}
		args, fault := s.arguments()
		if fault != nil {
			return call, fault
		}
		call.Args = append(call.Args, args...)
		if !s.take(",") && !s.Done() && s.rest[0] != ')' {
			return call, Faultf(s.column, "expected , or )")
		}
	}
	return call, nil
}

// arguments reads name=value, or a JSON object of several.
func (s *Scanner) arguments() ([]Arg, *page.Error) {
	column := s.column
	if s.rest[0] == '{' {
		raw, fault := s.json()
		if fault != nil {
			return nil, fault
		}
		return JSONArgs(raw, column)
	}
	name := leadingName.FindString(s.rest)
	s.advance(len(name))
	if name == "" || !s.take("=") && !s.take(":") {
		return nil, Faultf(column, "each argument needs its name, as in element_index=3")
	}
	value, fault := s.value(name)
	return []Arg{{Name: name, Value: value, Column: column}}, fault
}

// value reads a literal in the spelling of Python or JavaScript.
func (s *Scanner) value(name string) (any, *page.Error) {
	column := s.column
	if StartsQuoted(strings.TrimPrefix(s.rest, "r")) {
		text, length, closed := selector.StringLiteral(s.rest)
		if s.take("r") { // of a raw string
			length--
		}
		if !closed {
			return nil, Faultf(s.column, "this %c is never closed", s.rest[0])
		}
		s.advance(length)
		return text, nil
	}
	end := strings.IndexAny(s.rest, ",) \t\r\n")
	if end < 0 {
		end = len(s.rest)
	}
	word := s.rest[:end]
	s.advance(end)
	if IsSecret(word) {
		return SecretName(word[1:]), nil
	}
	var value any
	if word != "None" && json.Unmarshal([]byte(strings.ToLower(word)), &value) != nil {
		return nil, Faultf(column, "%s needs a value: text in quotes, a number, True or False", name)
	}
	return value, nil
}

func (s *Scanner) json() (json.RawMessage, *page.Error) {
	var raw json.RawMessage
	decoder := json.NewDecoder(strings.NewReader(s.rest))
	err := decoder.Decode(&raw)
	if err == nil {
		s.advance(int(decoder.InputOffset()))
		return raw, nil
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		at := min(max(int(syntax.Offset)-1, 0), len(s.rest)-1)
		for at > 0 && !utf8.RuneStart(s.rest[at]) {
			at--
		}
		return nil, Faultf(s.columnAt(at), "this is not JSON: %s", page.Clean(syntax.Error()))
	}
	return nil, Faultf(s.column, "this { is never closed").Advise("write a call on one line")
}

func (s *Scanner) take(prefix string) bool {
	found := strings.HasPrefix(s.rest, prefix)
	if found {
		s.advance(len(prefix))
	}
	return found
}
