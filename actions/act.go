package actions

import (
	"context"
	"time"

	"dowser/session"
	"dowser/session/page"
)

// act does something to the page and waits for the work that it causes. The
// message is what the result says once the input has been delivered.
func (c *call) act(ctx context.Context, message string, action func(context.Context) error) error {
	return c.actSaying(ctx, func(ctx context.Context) (string, string, error) { return message, "", action(ctx) })
}

// actRemarking is act for an action that has something to add to the message.
func (c *call) actRemarking(ctx context.Context, message string, action func(context.Context) (string, error)) error {
	return c.actSaying(ctx, func(ctx context.Context) (string, string, error) {
		remark, err := action(ctx)
		return message, remark, err
	})
}

// actSaying is act for an action that words the message itself.
func (c *call) actSaying(ctx context.Context, action func(context.Context) (message, remark string, err error)) error {
	message, remark, err := action(c.remaining(ctx))
	settling, settleErr := c.x.session.Settle(ctx)
	c.listed, c.waited = nil, 0
	if err != nil {
		return err
	}
	c.noteLoad(settleErr)
	if c.result.Message, c.result.Settling = message, settling; remark != "" {
		c.result.Message += "; " + remark
	}
	if settleErr != nil && len(c.result.Targets) > 0 {
		return after(message, settleErr)
	}
	return settleErr
}

// after makes a failure say what had been done by then.
func after(done string, err error) error {
	return page.AsError(err).After(done + ", but then")
}

// remaining takes the wait for a selector off the wait for obstacles, so that
// both fit in one timeout. An element that came late still gets a moment.
func (c *call) remaining(ctx context.Context) context.Context {
	const moment = 500 * time.Millisecond
	if c.waited < moment {
		return ctx
	}
	timeout := c.timeout(ctx)
	return withTimeout(ctx, max(timeout-c.waited, min(timeout, moment)))
}

// timeout is how long the actions under ctx wait for an element.
func (c *call) timeout(ctx context.Context) time.Duration {
	if given := session.ActionOptionsOf(ctx).Timeout; given != nil {
		return *given
	}
	return c.x.session.Options().Timeout
}

// withTimeout sets how long the actions under ctx wait for an element.
func withTimeout(ctx context.Context, timeout time.Duration) context.Context {
	options := session.ActionOptionsOf(ctx)
	options.Timeout = &timeout
	return session.WithActionOptions(ctx, options)
}
