package session

import (
	"bytes"
	"context"

	"github.com/go-rod/rod/lib/proto"
)

// watchPicture returns a test of whether the tab looks different by then. Each look takes a
// screenshot, so it is for what the DOM cannot tell. A page that cannot be pictured has not changed.
func (t *Tab) watchPicture(ctx context.Context) (changed func() bool) {
	look := func() []byte {
		var shot proto.PageCaptureScreenshotResult
		_ = t.top().call(ctx, proto.PageCaptureScreenshot{OptimizeForSpeed: true}, &shot) // whatever blocks the page, the step reports
		return shot.Data
	}
	before := look()
	return func() bool {
		now := look()
		return before != nil && now != nil && !bytes.Equal(before, now)
	}
}

type redrawnKey struct{}

// WatchRedrawn returns a context whose actions set redrawn if they see the page move or draw something.
func WatchRedrawn(ctx context.Context, redrawn *bool) context.Context {
	return context.WithValue(ctx, redrawnKey{}, redrawn)
}

// noteRedrawn keeps a step from saying that nothing changed when only the picture did.
func (t *Tab) noteRedrawn(ctx context.Context) {
	if redrawn, ok := ctx.Value(redrawnKey{}).(*bool); ok {
		*redrawn = true
	}
}
