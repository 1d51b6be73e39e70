package actions

import (
	"context"
	"path/filepath"
	"strings"

	"dowser/session/page"
)

// input reads the step's texts and finds the field that they are for.
func (c *call) input(ctx context.Context) (field page.Element, values []string, err error) {
	if values, err = c.values(); err != nil {
		return field, nil, err
	}
	field, err = c.target(ctx, 0)
	return field, values, err
}

// shownTexts spells the step's texts out for a message, secrets by name. Masking
// them here, before the page gets them, also keeps them out of what it shows meanwhile.
func (c *call) shownTexts(field *page.Element) string {
	var words []string
	for _, text := range c.mask(c.step, field).Texts {
		if text.Secret {
			words = append(words, text.String())
		} else {
			words = append(words, quote(text.Value))
		}
	}
	return strings.Join(words, ", ")
}

func runType(ctx context.Context, c *call) error {
	target, values, err := c.input(ctx)
	if err != nil {
		return err
	}
	field := target
	if target.Takes == page.TakesNothing {
		field = c.lastList().Number(c.tab.FieldOf(ctx, target))
		c.field = &field
	}
	var message string
	switch shown := c.shownTexts(&field); {
	case field.Takes == page.TakesOption, field.Takes == page.TakesRange:
		message = "Set " + field.String() + " to " + shown
	case values[0] == "":
		message = "Cleared " + field.String()
	default:
		message = "Typed " + shown + " into " + field.String()
	}
	return c.actRemarking(ctx, message, func(ctx context.Context) (string, error) { return c.tab.Type(ctx, target, values[0]) })
}

func runSelect(ctx context.Context, c *call) error {
	field, options, err := c.input(ctx)
	if err != nil {
		return err
	}
	return c.act(ctx, "Selected "+c.shownTexts(&field)+" in "+field.String(), func(ctx context.Context) error {
		return c.tab.Select(ctx, field, options...)
	})
}

func runUpload(ctx context.Context, c *call) error {
	field, paths, err := c.input(ctx)
	if err != nil {
		return err
	}
	return c.act(ctx, "Gave "+c.shownTexts(&field)+" to "+field.String(), func(ctx context.Context) error {
		return c.tab.Upload(ctx, field, mapped(paths, absolute)...)
	})
}

// absolute is needed since the browser has a working folder of its own.
func absolute(path string) string {
	if full, err := filepath.Abs(ExpandHome(path)); err == nil {
		return full
	}
	return path
}

func runPress(ctx context.Context, c *call) error {
	key, err := c.value(c.step.Texts[0])
	if err != nil {
		return err
	}
	shown := page.Clean(c.mask(c.step, nil).Texts[0].String())
	return c.act(ctx, "Pressed "+shown, func(ctx context.Context) error { return c.tab.Press(ctx, key) })
}

func runDialog(ctx context.Context, c *call) error {
	values, err := c.values()
	if err != nil {
		return err
	}
	accept, message, answer := c.step.Mode == ModeAccept, "Dismissed the dialog", strings.Join(values, "")
	if accept {
		message = "Accepted the dialog"
	}
	if answer != "" {
		message += " with " + c.shownTexts(nil)
		if dialog := c.list(ctx).Dialog; dialog != nil && dialog.Type == "file" {
			answer = absolute(answer)
		}
	}
	return c.act(ctx, message, func(ctx context.Context) error { return c.tab.AnswerDialog(ctx, accept, answer) })
}

func runAuth(ctx context.Context, c *call) error {
	values, err := c.values()
	if err != nil {
		return err
	}
	return c.act(ctx, "Answered the server with "+c.shownTexts(nil), func(ctx context.Context) error {
		return c.tab.Auth(ctx, values[0], values[1])
	})
}
