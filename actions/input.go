package actions

import (
	"context"
	"path/filepath"
	"slices"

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

func runType(ctx context.Context, c *call) error {
	return c.afresh(ctx, 0, c.typeInto)
}

func (c *call) typeInto(ctx context.Context) error {
	target, values, err := c.input(ctx)
	if err != nil {
		return err
	}
	field := target
	if target.Takes == page.TakesNothing {
		field = c.lastList().Number(c.tab.Finder.FieldOf(ctx, target))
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
	return c.actRemarking(ctx, message, func(ctx context.Context) (string, error) { return c.tab.Keyboard.Type(ctx, target, values[0]) })
}

func runSelect(ctx context.Context, c *call) error {
	field, options, err := c.input(ctx)
	if err != nil {
		return err
	}
	return c.act(ctx, "Selected "+c.shownTexts(&field)+" in "+field.String(), func(ctx context.Context) error {
		return c.tab.Keyboard.Select(ctx, field, options...)
	})
}

func runUpload(ctx context.Context, c *call) error {
	field, paths, err := c.input(ctx)
	if err != nil {
		return err
	}
	return c.act(ctx, "Gave "+c.shownTexts(&field)+" to "+field.String(), func(ctx context.Context) error {
		return c.tab.Keyboard.Upload(ctx, field, mapped(paths, absolute)...)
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
	before := c.tab.Keyboard.Focused(ctx)
	if err := c.act(ctx, "Pressed "+shown, func(ctx context.Context) error { return c.tab.Keyboard.Press(ctx, key) }); err != nil {
		return err
	}
	list := c.list(ctx)
	switch now := c.tab.Keyboard.Focused(ctx); {
	case now.Ref == before.Ref || list.Blocked != nil || list.Tab != c.tab.Number():
	case now.Ref != page.Ref{}:
		if row, listed := list.Find(now.Ref); listed {
			now = row
		} else if now.Role == "group" {
			now.Name = "" // only its first words
		}
		c.result.Message += "; the focus is now on " + now.String()
	case slices.ContainsFunc(list.Elements, func(e page.Element) bool { return e.Ref.Doc == before.Ref.Doc }):
		c.result.Message += "; nothing has the focus now"
	}
	return nil
}
