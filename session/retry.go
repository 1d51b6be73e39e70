package session

import (
	"context"
	"errors"
	"time"

	"dowser/session/page"
)

// ActionOptions say how one action goes. They are a value of its context.
type ActionOptions struct {
	// Timeout overrides the session's wait for an element. Zero is one try.
	Timeout *time.Duration
	// Glide is how long the pointer takes to travel, so that it can be watched.
	Glide time.Duration
	// Progress is told each phase, and what is being waited for. It must not block.
	Progress func(page.Progress)
}

type actionOptionsKey struct{}

// WithActionOptions returns a context whose actions have the given options.
func WithActionOptions(ctx context.Context, opts ActionOptions) context.Context {
	return context.WithValue(ctx, actionOptionsKey{}, opts)
}

// ActionOptionsOf returns a context's options.
func ActionOptionsOf(ctx context.Context) ActionOptions {
	opts, _ := ctx.Value(actionOptionsKey{}).(ActionOptions)
	return opts
}

func (t *Tab) report(ctx context.Context, phase page.Phase, detail string) {
	if progress := ActionOptionsOf(ctx).Progress; progress != nil {
		progress(page.Progress{Phase: phase, Detail: detail, Pointer: t.Mouse.Position()})
	}
}

// Retry repeats an attempt until it succeeds, fails in a way that waiting cannot
// help, or the wait for an element runs out. It returns the last error.
func (t *Tab) Retry(ctx context.Context, attempt func(context.Context) error) (err error) {
	const firstDelay, longestDelay = 4 * time.Millisecond, 100 * time.Millisecond
	timeout := t.s.opts.Timeout
	if override := ActionOptionsOf(ctx).Timeout; override != nil {
		timeout = *override
	}
	var obstacle error
	began, deadline := time.Now(), time.Now().Add(timeout)
	defer func() { t.s.traceRetry(began, obstacle, err) }()
	for delay := firstDelay; ; delay = min(2*delay, longestDelay) {
		err := attempt(ctx)
		if err == nil || !isTemporary(err) || !time.Now().Before(deadline) {
			return unwrapPermanent(err)
		}
		obstacle = err
		t.report(ctx, page.PhaseWait, page.AsError(err).Cause(page.Audience{}))
		if err := pause(ctx, min(delay, time.Until(deadline))); err != nil {
			return err
		}
	}
}

// permanent hides an error's kind, so that it is neither retried nor taken for the effect of input that was delivered.
type permanent struct{ error }

func unwrapPermanent(err error) error {
	if p, ok := errors.AsType[permanent](err); ok {
		return p.error
	}
	return err
}

func isTemporary(err error) bool {
	switch page.AsError(err).Kind {
	case page.NotFound, page.NotVisible, page.IsDisabled, page.Intercepted, page.ExpectationFailed:
		return true
	default:
		return err == errGone //nolint:errorlint // a document was replaced under a search; a stale element is never this value
	}
}
