package actions

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"dowser/actions/secret"
	"dowser/session"
	"dowser/session/page"
	"dowser/session/query"
)

// Type replaces what a field holds.
type Type struct {
	Target Target
	Text   Text
}

func (a *Type) row() Verb {
	return Verb{
		Name: "type", Summary: "replace a field's content or set a slider; never submits", CausesWork: true,
		Forms: takes(target(&a.Target), text("TEXT", TextParam, &a.Text).privateIf(secretIfTyped)),
		Words: a.words, ReplayAs: a.replayAs, elsewhere: []string{"fill", "input", "enter"}, run: a.run,
	}
}

func (a *Type) words(s Speaker) string {
	switch field := s.Target(&a.Target); {
	case isChoice(s.Element(&a.Target)):
		return "Set " + field + " to " + s.Text(a.Text)
	case a.Text == Text{}:
		return "Clear " + field
	default:
		return "Type " + s.Text(a.Text) + " into " + field
	}
}

func isChoice(e page.Element) bool { return e.Takes == page.TakesOption || e.Takes == page.TakesRange }

func (a *Type) replayAs(field page.Element) Args {
	if field.Takes == page.TakesOption {
		return &Select{Target: a.Target, Options: []Text{a.Text}}
	}
	return a
}

func secretIfTyped(m *masker, _ string, field *page.Element) (asker *page.Element, unsure bool) {
	if field == nil {
		return nil, true
	}
	// A field that holds a password may be one that "show password" has put in place of the real one.
	value := m.secrets.Restore(*field).Value
	if _, known := m.secrets.NameOf(value); field.States.Has(page.Secret) || known && secret.Cards(value) == nil {
		return field, false
	}
	return nil, field.Takes == page.TakesNothing && !m.accepted
}

func (a *Type) run(ctx context.Context, c *call) error {
	value := c.masker.value(a.Text)
	return c.retryStale(ctx, &a.Target, func(ctx context.Context) error {
		target, _, err := c.find(ctx, a.Target, query.Want{})
		if err != nil {
			return err
		}
		field := target
		if target.Takes == page.TakesNothing {
			field = c.seen().list.Number(c.tab.Keyboard.FieldOf(ctx, target))
			c.masker.field = &field
		}
		c.masker.beforeTyping(ctx, c.tab, a.Text, value, field)
		c.aim(ctx, &a.Target, target)
		var message string
		switch shown := c.shown(&field); {
		case isChoice(field):
			message = "Set " + field.String() + " to " + shown
		case value == "":
			message = "Cleared " + field.String()
		default:
			message = "Typed " + shown + " into " + field.String()
		}
		return c.actRemarking(ctx, message, func(ctx context.Context) (string, error) { return c.tab.Keyboard.Type(ctx, target, value) })
	})
}

// Select chooses options by their labels.
type Select struct {
	Target  Target
	Options []Text
}

func (a *Select) row() Verb {
	return Verb{
		Name: "select", Summary: "choose an option; quote each to choose several", CausesWork: true,
		Forms: takes(target(&a.Target), text("OPTION", TextParam, &a.Options).secretIf(valueOfSecretField(&a.Target))),
		Words: func(s Speaker) string { return "Choose " + s.Text(a.Options...) + " in " + s.Target(&a.Target) },
		run: giving("Selected %s in %s", &a.Target, a.Options, func(ctx context.Context, tab *session.Tab, field page.Element, options []string) error {
			return tab.Keyboard.Select(ctx, field, options...)
		}),
	}
}

// valueOfSecretField is the rule for a text that is compared with what a field holds or offers.
func valueOfSecretField(t *Target) secretRule {
	return func(m *masker, _ string, field *page.Element) (asker *page.Element, unsure bool) {
		if field != nil && field.States.Has(page.Secret) {
			return field, false
		}
		// A step that fails should say what it was after, where that can do no harm.
		return nil, field == nil && (m.hasSecretField(0) || secret.AsksFor(t.Selector))
	}
}

// Upload gives files to the page.
type Upload struct {
	Target Target
	Files  []Text
}

func (a *Upload) row() Verb {
	return Verb{
		Name: "upload", Summary: "give files to a file field, or to a button that asks for them", CausesWork: true,
		Forms: takes(target(&a.Target), text("FILE", FileParam, &a.Files)),
		Words: func(s Speaker) string { return "Give " + s.Text(a.Files...) + " to " + s.Target(&a.Target) },
		run: giving("Gave %s to %s", &a.Target, a.Files, func(ctx context.Context, tab *session.Tab, field page.Element, paths []string) error {
			return tab.Keyboard.Upload(ctx, field, mapped(paths, absolute)...)
		}),
	}
}

// giving makes the run function of a verb that gives texts to a field. The format takes them in that order.
func giving(format string, t *Target, texts []Text, give func(context.Context, *session.Tab, page.Element, []string) error) runFunc {
	return func(ctx context.Context, c *call) error {
		values := mapped(texts, c.masker.value)
		field, err := c.target(ctx, t)
		if err != nil {
			return err
		}
		return c.act(ctx, fmt.Sprintf(format, c.shown(&field), field), func(ctx context.Context) error { return give(ctx, c.tab, field, values) })
	}
}

// absolute is needed since the browser has a working folder of its own.
func absolute(path string) string {
	if full, err := filepath.Abs(ExpandHome(path)); err == nil {
		return full
	}
	return path
}

// Press sends a key or a chord to whatever has the focus.
type Press struct{ Key Text }

func (a *Press) row() Verb {
	return Verb{
		Name: "press", Summary: "send a key or a chord: Enter, Escape, ctrl+a", CausesWork: true,
		Forms: takes(text("KEY", KeyParam, &a.Key).secretIf(secretIfPressed)), Words: says("Press " + a.Key.String()), run: a.run,
	}
}

func secretIfPressed(m *masker, key string, _ *page.Element) (asker *page.Element, unsure bool) {
	if !m.hasSecretField(page.Focused) {
		return nil, false
	}
	if utf8.RuneCountInString(key) == 1 {
		return &page.Element{Name: "key"}, false
	}
	return nil, m.result.Error != nil && m.result.Error.Kind == page.InvalidArgument // it is no key's name
}

func (a *Press) run(ctx context.Context, c *call) error {
	key := c.masker.value(a.Key)
	shown := page.Clean(c.masker.text(a.Key, secretIfPressed, nil).String())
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
