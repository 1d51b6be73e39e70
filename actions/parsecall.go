package actions

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"dowser/actions/script"
	"dowser/session/page"
)

// parseCall makes a step of a tool's name and its arguments in JSON, as they come over MCP.
func parseCall(name string, arguments []byte) (Step, *page.Error) {
	if len(arguments) > script.MaxLineBytes {
		return Step{}, badArgument(0, "the arguments are longer than the limit of %d MiB", script.MaxLineBytes>>20)
	}
	args, fault := script.JSONArgs(arguments, 0)
	if fault != nil {
		return Step{}, fault
	}
	return bindCall(script.Call{Name: name, Args: args})
}

// bindCall checks a call's arguments against its tool's parameters.
func bindCall(call script.Call) (Step, *page.Error) {
	tool, known := Lookup(call.Name)
	if !known {
		return Step{}, unknownVerb(call.Name, call.Column)
	}
	if !tool.Tool {
		return Step{}, script.Faultf(call.Column, "%s is a verb, not a tool", tool.Name).Advise("write %s", tool.Usage()[0])
	}
	params, given := tool.Forms[0], map[string]bool{}
	for _, arg := range call.Args {
		i := slices.IndexFunc(params, func(p Param) bool { return p.Name == arg.Name })
		switch {
		case i < 0:
			return Step{}, badArgument(arg.Column, "%s has no argument %q", tool.Name, page.Shorten(arg.Name, maxName)).Note("it is %s", tool.Usage()[0])
		case given[arg.Name]:
			return Step{}, badArgument(arg.Column, "%s is given twice", arg.Name)
		case arg.Value == nil, arg.Value == "" && params[i].Optional:
			continue // models fill the arguments that they do not use with null or ""
		}
		value, problem := params[i].accept(arg.Value)
		if problem != "" {
			return Step{}, badArgument(arg.Column, "%s %s", arg.Name, problem)
		}
		params[i].add(value)
		given[arg.Name] = true
	}
	for _, param := range params {
		if !param.Optional && !given[param.Name] {
			return Step{}, badArgument(call.Column, "%s needs %s", tool.Name, param.Name)
		}
	}
	if tool.missing != nil && tool.missing() != "" {
		return Step{}, badArgument(call.Column, "%s needs %s", tool.Name, tool.missing())
	}
	return Step{Args: tool.args}, nil
}

// accept gives a value the parameter's type, or says what is wrong with it.
// Numbers and truth values may come in quotes, and digits without, as models often send them.
func (p Param) accept(value any) (accepted any, problem string) {
	switch p.Kind {
	case NumberParam, IntegerParam, TargetParam:
		switch n, ok := readNumber(fmt.Sprint(value), p.Kind != NumberParam); {
		case !ok:
		case p.NotNegative && n < 0:
			return nil, "must not be negative"
		case p.Kind == TargetParam:
			return Number(int(n)), ""
		default:
			return n, ""
		}
	case BoolParam:
		if truth, err := strconv.ParseBool(fmt.Sprint(value)); err == nil {
			return truth, ""
		}
	case KeywordParam:
		if word, _ := value.(string); slices.Contains(p.Choices, word) {
			return word, ""
		}
		return nil, "must be one of " + strings.Join(p.Choices, ", ")
	default:
		if name, secret := value.(script.SecretName); secret && p.Kind != SelectorParam {
			return Text{Value: string(name), Secret: true}, ""
		}
		if n, ok := value.(float64); ok && p.Kind == TextParam && n == math.Trunc(n) && math.Abs(n) <= maxNumber {
			value = FormatNumber(n) // a larger one, or a fraction, may have lost digits
		}
		if text, ok := value.(string); ok {
			if strings.TrimSpace(text) == "" && !p.private {
				return nil, "must not be empty"
			}
			return Text{Value: text}, ""
		}
	}
	return nil, "must be " + p.Kind.wants()
}

func badArgument(column int, format string, args ...any) *page.Error {
	fault := script.Faultf(column, format, args...)
	fault.Kind = page.InvalidArgument
	return fault
}
