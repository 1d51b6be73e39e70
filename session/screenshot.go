package session

import (
	"bytes"
	"context"
	"image"
	"image/png"
	"time"

	"github.com/go-rod/rod/lib/proto"
	"golang.org/x/image/draw"
)

// Screenshot returns a PNG of the viewport, one pixel to a CSS pixel.
func (r *Reader) Screenshot(ctx context.Context) ([]byte, error) {
	var shot proto.PageCaptureScreenshotResult
	const shortestTimeout = 10 * time.Second // the browser draws the whole viewport, which is slow without a GPU
	timeout := max(r.s.opts.answerTimeout(), shortestTimeout)
	err := r.top().callWithin(ctx, timeout, proto.PageCaptureScreenshot{OptimizeForSpeed: true}, &shot)
	if err != nil || !r.s.attached() {
		return shot.Data, err
	}
	// An attached browser has its own pixel ratio. Asking it for another scale would resize the page.
	var ratio proto.RuntimeEvaluateResult
	top, err := r.topWorld(ctx)
	if err == nil {
		err = top.renderer.call(ctx, proto.RuntimeEvaluate{Expression: "devicePixelRatio", UniqueContextID: top.unique}, &ratio)
	}
	if err != nil {
		return nil, err
	}
	return shrinkPNG(shot.Data, ratio.Result.Value.Num())
}

func shrinkPNG(data []byte, ratio float64) ([]byte, error) {
	if ratio == 1 || ratio <= 0 {
		return data, nil
	}
	large, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	size := large.Bounds().Size()
	small := image.NewRGBA(image.Rect(0, 0, int(float64(size.X)/ratio), int(float64(size.Y)/ratio)))
	draw.BiLinear.Scale(small, small.Bounds(), large, large.Bounds(), draw.Src, nil)
	var out bytes.Buffer
	err = png.Encode(&out, small)
	return out.Bytes(), err
}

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
