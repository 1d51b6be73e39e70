package actions

import (
	"context"
	"fmt"

	"dowser/session"
	"dowser/session/page"
)

// Set changes one of the conditions that pages run under.
type Set struct {
	Setting Mode
	Value   Text
}

// setting is one thing that [Set] can change.
type setting struct {
	name Mode
	// value names the value in the usage, and words is a format that tells a person to set it.
	value, words string
	run          func(context.Context, *call, Text) error
}

func (a *Set) row() Verb {
	verb := Verb{Name: "set", Summary: "resize every tab, and those that open later"}
	for _, s := range []setting{
		{ModeViewport, "WxH", "Make the viewport %s pixels", setViewport},
	} {
		verb.Forms = append(verb.Forms, Form{keyword(&a.Setting, s.name), text(s.value, ValueParam, &a.Value)})
		if s.name == a.Setting {
			verb.Words = says(fmt.Sprintf(s.words, a.Value))
			verb.run = func(ctx context.Context, c *call) error { return s.run(ctx, c, a.Value) }
		}
	}
	return verb
}

func setViewport(ctx context.Context, c *call, size Text) error {
	s := c.x.session
	width, height, err := session.ParseViewport(size.Value)
	if err != nil {
		return page.Errorf(page.InvalidArgument, "%s is no size", quote(size.String())).Advise("%s", err)
	}
	switch options := s.Options(); {
	case !s.ViewportIsChosen():
		return c.act(ctx, fmt.Sprintf("Set the viewport to %dx%d", width, height), func(ctx context.Context) error {
			return s.SetViewport(ctx, width, height)
		})
	case options.Attach != "":
		c.say("Kept the attached browser's own size, not %dx%d", width, height)
	default:
		c.say("Kept the viewport at %dx%d, as --viewport says", options.Width, options.Height)
	}
	return nil
}
