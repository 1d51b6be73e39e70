package actions

import (
	"context"
	"strings"

	"dowser/session"
	"dowser/session/page"
)

// List numbers the controls, and with All the rest of the page.
type List struct{ All bool }

func (a *List) row() Verb {
	return Verb{
		Name: "list", Summary: "list the controls; with all, text and containers after them", Passive: true,
		Forms: takes(flag("all", &a.All)), run: a.run,
	}
}

func (a *List) run(ctx context.Context, c *call) error {
	c.listAll, c.listed = a.All, nil
	if list := c.list(ctx); list.Blocked != nil {
		c.say("The page cannot be listed now")
	} else {
		c.say("Listed %s", page.Count(len(list.Elements), "element"))
	}
	return nil
}

// Find scrolls to a piece of text.
type Find struct {
	Text Text
	// skip is how many matches an agent passes over.
	skip int
}

func (a *Find) row() Verb {
	return Verb{
		Name: "find", Summary: "scroll to a piece of text", KeepsGesture: true,
		Forms: takes(text("TEXT", ProseParam, &a.Text)), run: a.run,
		Words: func(s Speaker) string { return "Find " + s.Text(a.Text) + " on the page" },
	}
}

func (a *Find) run(ctx context.Context, c *call) error {
	var found session.Found
	text := c.masker.value(a.Text)
	err := c.act(ctx, "", func(ctx context.Context) (err error) {
		found, err = c.tab.Reader.Find(ctx, text, a.skip)
		return err
	})
	if err != nil {
		return err
	}
	c.say("Found %s, match %d of %d: %s", c.shown(nil), a.skip+1, found.Total, page.Clean(found.Excerpt))
	c.result.Found = c.list(ctx).Number(found.Element)
	return nil
}

// Note is a remark for those who read the results.
type Note struct{ Text Text }

func (a *Note) row() Verb {
	return remarkRow("Note", "put a remark in the output and the journal", &a.Text)
}

// Bug is a [Note] of something that is wrong.
type Bug struct{ Text Text }

func (a *Bug) row() Verb { return remarkRow("Bug", "like note, but reports show it as a bug", &a.Text) }

func remarkRow(label, summary string, remark *Text) Verb {
	name := strings.ToLower(label)
	return Verb{
		Name: name, Summary: summary, Passive: true, Remark: true, Forms: takes(text("TEXT", ProseParam, remark)),
		Words: func(s Speaker) string { return name + " " + s.Text(*remark) },
		run: func(_ context.Context, c *call) error {
			c.say("%s: %s", label, page.Clean(remark.String()))
			return nil
		},
	}
}
