package actions

import (
	"context"

	"dowser/actions/secret"
	"dowser/session/page"
)

// Dialog accepts or dismisses the open dialog.
type Dialog struct {
	Answer Mode
	// Text, if not nil, answers a prompt or names a file.
	Text *Text
}

func (a *Dialog) row() Verb {
	return Verb{
		Name: "dialog", Summary: "answer the open dialog; TEXT is for a prompt, or is a file chooser's path", KeepsGesture: true,
		Words: a.words, run: a.run,
		Forms: []Form{
			{keyword(&a.Answer, ModeAccept), text("TEXT", TextParam, &a.Text).optional().privateIf(secretIfAsked)},
			{keyword(&a.Answer, ModeDismiss)},
		},
	}
}

func (a *Dialog) words(s Speaker) string {
	switch {
	case a.Answer == ModeDismiss:
		return "Dismiss the dialog"
	case a.Text == nil:
		return "Accept the dialog"
	}
	return "Answer the dialog with " + s.Text(*a.Text)
}

func secretIfAsked(m *masker, _ string, _ *page.Element) (asker *page.Element, unsure bool) {
	if m.dialog != nil && m.dialog.Type == "prompt" && secret.AsksFor(m.dialog.Message) {
		return &page.Element{Name: "answer"}, false
	}
	return nil, m.dialog == nil || m.dialog.Type == "auth"
}

func (a *Dialog) run(ctx context.Context, c *call) error {
	answer := c.masker.value(orZero(a.Text))
	accept, message := a.Answer == ModeAccept, "Dismissed the dialog"
	if accept {
		message = "Accepted the dialog"
	}
	if answer != "" {
		dialog := c.list(ctx).Dialog
		c.masker.dialog = dialog
		message += " with " + c.shown(nil)
		if dialog != nil && dialog.Type == "file" {
			answer = absolute(answer)
		}
	}
	return c.act(ctx, message, func(ctx context.Context) error { return c.tab.AnswerDialog(ctx, accept, answer) })
}

// minToken is the length from which a user name is taken for an API token.
const minToken = 20

// Auth answers a server that asks for a login.
type Auth struct{ User, Password Text }

func (a *Auth) row() Verb {
	return Verb{
		Name: "auth", Summary: "answer HTTP authentication", run: a.run,
		Forms: takes(
			text("USER", TextParam, &a.User).privateIf(secretFrom(minToken, "auth user")),
			text("PASSWORD", TextParam, &a.Password).privateIf(secretFrom(0, "auth password")),
		),
		Words: func(s Speaker) string { return "Sign in as " + s.Text(a.User, a.Password) },
	}
}

// secretFrom is the rule for a text that is a secret with the given name, if it has at least that length.
func secretFrom(length int, name string) secretRule {
	return func(_ *masker, text string, _ *page.Element) (asker *page.Element, unsure bool) {
		if len(text) < length {
			return nil, false
		}
		return &page.Element{Name: name}, false
	}
}

func (a *Auth) run(ctx context.Context, c *call) error {
	user, password := c.masker.value(a.User), c.masker.value(a.Password)
	return c.act(ctx, "Answered the server with "+c.shown(nil), func(ctx context.Context) error { return c.tab.Auth(ctx, user, password) })
}
