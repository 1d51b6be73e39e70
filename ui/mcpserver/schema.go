package mcpserver

import (
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"dowser/actions"
)

// schema is the part of JSON Schema that the tools need.
type schema struct {
	Type        string            `json:"type"`
	Description string            `json:"description,omitempty"`
	Enum        []string          `json:"enum,omitempty"`
	Default     any               `json:"default,omitempty"`
	Minimum     *int              `json:"minimum,omitempty"`
	Properties  map[string]schema `json:"properties,omitzero"`
	Required    []string          `json:"required,omitempty"`
	Others      *bool             `json:"additionalProperties,omitempty"`
}

// describe makes a tool's declaration of its row in the table.
func describe(verb actions.Verb) *mcp.Tool {
	input := schema{Type: "object", Properties: map[string]schema{}, Others: new(false)}
	writes := false
	for _, param := range verb.Forms[0] {
		input.Properties[param.Name] = property(param)
		if !param.Optional {
			input.Required = append(input.Required, param.Name)
		}
		writes = writes || param.Kind == actions.FileParam || param.Kind == actions.URLParam
	}
	tool := &mcp.Tool{
		Name:        verb.Name,
		Description: strings.ToUpper(verb.Summary[:1]) + verb.Summary[1:] + ". " + verb.Guidance,
		InputSchema: input,
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: verb.Passive && !writes},
	}
	if verb.NoList {
		tool.OutputSchema = schema{Type: "object", Required: []string{"result"}, Properties: map[string]schema{
			"result": {Type: "string", Description: "What was done, or a text that starts with Error."},
		}}
	}
	return tool
}

func property(param actions.Param) schema {
	s := schema{Type: "string", Description: param.Summary, Enum: param.Choices, Default: param.Default}
	switch param.Kind {
	case actions.IntegerParam, actions.TargetParam:
		s.Type = "integer"
	case actions.NumberParam:
		s.Type = "number"
	case actions.BoolParam:
		s.Type = "boolean"
	default:
	}
	if param.NotNegative {
		s.Minimum = new(0)
	}
	return s
}
