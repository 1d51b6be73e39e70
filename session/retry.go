package session

import (
	"context"
	"time"

	"dowser/session/page"
)

// Manner says how one action goes. It rides on the action's context.
type Manner struct {
	// Timeout overrides the session's wait for an element. Zero is one try.
	Timeout *time.Duration
	// Glide is how long the pointer takes to travel, so that it can be watched.
	Glide time.Duration
	// Progress is told each phase, and what is being waited for. It must not block.
	Progress func(page.Progress)
}

type mannerKey struct{}

// With returns a context whose actions go in the given manner.
func With(ctx context.Context, m Manner) context.Context {
	return context.WithValue(ctx, mannerKey{}, m)
}

// MannerOf returns a context's manner.
func MannerOf(ctx context.Context) Manner {
	m, _ := ctx.Value(mannerKey{}).(Manner)
	return m
}

func (t *Tab) report(ctx context.Context, phase page.Phase, detail string) {
	if progress := MannerOf(ctx).Progress; progress != nil {
		progress(page.Progress{Phase: phase, Detail: detail, Pointer: t.Pointer()})
	}
}

// Retry repeats an attempt until it succeeds, fails in a way that waiting cannot
// cure, or the wait for an element runs out. It returns the last error.
func (t *Tab) Retry(ctx context.Context, attempt func(context.Context) error) error {
	const firstDelay, longestDelay = 4 * time.Millisecond, 100 * time.Millisecond
	timeout := t.s.opts.Timeout
	if override := MannerOf(ctx).Timeout; override != nil {
		timeout = *override
	}
	deadline := time.Now().Add(timeout)
	for delay := firstDelay; ; delay = min(2*delay, longestDelay) {
		err := attempt(ctx)
		if final, ok := err.(lasting); ok { //nolint:errorlint // only an attempt's own verdict counts
			return final.error
		}
		if err == nil || !curable(err) || !time.Now().Before(deadline) {
			return err
		}
		t.report(ctx, page.PhaseWait, page.AsError(err).Cause(page.Audience{}))
		if err := pause(ctx, min(delay, time.Until(deadline))); err != nil {
			return err
		}
	}
}

// lasting wraps an error that must not be retried, whatever its kind.
type lasting struct{ error }

func curable(err error) bool {
	switch page.AsError(err).Kind {
	case page.NotFound, page.NotVisible, page.IsDisabled, page.Intercepted, page.ExpectationFailed:
		return true
	default:
		return err == errGone //nolint:errorlint // a document was replaced under a search; a stale element is never this value
	}
}
