package actions

import (
	"context"
	"strings"
)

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
		c.dialog = c.list(ctx).Dialog
		message += " with " + c.shownTexts(nil)
		if c.dialog != nil && c.dialog.Type == "file" {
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
