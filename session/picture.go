package session

import (
	"bytes"
	"context"

	"github.com/go-rod/rod/lib/proto"
)

// watchPicture returns a test of whether the tab looks different by then. Each test takes a
// screenshot, so it is for what the DOM cannot tell. If there is no screenshot, it says no.
func (r *Reader) watchPicture(ctx context.Context) (changed func() bool) {
	shoot := func() []byte {
		var shot proto.PageCaptureScreenshotResult
		_ = r.top().call(ctx, proto.PageCaptureScreenshot{OptimizeForSpeed: true}, &shot) // whatever blocks the page, the step reports
		return shot.Data
	}
	before := shoot()
	return func() bool {
		now := shoot()
		return before != nil && now != nil && !bytes.Equal(before, now)
	}
}

// noteRedrawn keeps the step from saying that nothing changed when only the picture did.
func (t *Tab) noteRedrawn() {
	if act := t.s.locked(func() *action { return t.s.action }); act != nil {
		act.redrawn = true
	}
}
