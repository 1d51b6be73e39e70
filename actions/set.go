package actions

import (
	"context"
	"fmt"

	"dowser/session"
	"dowser/session/page"
)

// setting is a condition that the set verb changes. Its name is the step's Mode, and its value the step's one text.
type setting struct {
	name, value string
	run         runFunc
}

func settings() []setting {
	return []setting{{ModeViewport, "WxH", setViewport}}
}

func settingForms() []Form {
	var forms []Form
	for _, s := range settings() {
		forms = append(forms, Form{keyword(s.name), param(s.value, TextParam)})
	}
	return forms
}

func runSet(ctx context.Context, c *call) error {
	for _, s := range settings() {
		if s.name == c.step.Mode {
			return s.run(ctx, c)
		}
	}
	return page.Errorf(page.InvalidStep, "there is no setting %s", quote(c.step.Mode))
}

func setViewport(ctx context.Context, c *call) error {
	s, size := c.x.session, c.step.Texts[0]
	width, height, err := session.ParseViewport(size.Value)
	if err != nil {
		return page.Errorf(page.InvalidArgument, "%s is no size; %s", quote(size.String()), err)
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
