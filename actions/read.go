package actions

import (
	"context"

	"dowser/session"
	"dowser/session/page"
)

func runList(ctx context.Context, c *call) error {
	c.listAll, c.listed = c.step.Mode == ModeAll, nil
	if list := c.list(ctx); list.Blocked != nil {
		c.say("The page cannot be listed now")
	} else {
		c.say("Listed %s", page.Count(len(list.Elements), "element"))
	}
	return nil
}

func runFind(ctx context.Context, c *call) error { return c.findText(ctx, 0) }

func (c *call) findText(ctx context.Context, skip int) error {
	text, err := c.value(c.step.Texts[0])
	if err != nil {
		return err
	}
	var found session.Found
	err = c.act(ctx, "", func(ctx context.Context) (err error) {
		found, err = c.tab.Reader.Find(ctx, text, skip)
		return err
	})
	if err != nil {
		return err
	}
	c.say("Found %s, match %d of %d: %s", c.shownTexts(nil), skip+1, found.Total, page.Clean(found.Excerpt))
	c.result.Found = c.list(ctx).Number(found.Element)
	return nil
}

// noting makes the run function of a verb whose text is for those who read the results.
func noting(label string) runFunc {
	return func(_ context.Context, c *call) error {
		c.say("%s: %s", label, page.Clean(c.step.Texts[0].String()))
		return nil
	}
}
