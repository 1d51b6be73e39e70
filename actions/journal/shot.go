package journal

import (
	"context"
	"image"
	"image/color"
	"image/draw"
	"time"

	"dowser/actions"
	"dowser/actions/record"
	"dowser/actions/secret"
	"dowser/session/page"
)

// shotTimeout keeps a page that will not draw from holding up a note.
const shotTimeout = 5 * time.Second

// takeShot takes a screenshot of the current tab, with target outlined. It returns nil if there is none to be had.
func takeShot(ctx context.Context, x *actions.Executor, target *page.Element) *Shot {
	ctx, cancel := context.WithTimeout(ctx, shotTimeout)
	defer cancel()
	tab := x.Session().Current()
	picture, err := x.Screenshot(ctx, tab)
	if err != nil {
		return nil
	}
	shot := &Shot{PNG: picture}
	if target == nil {
		return shot
	}
	detail, err := tab.Reader.Detail(ctx, *target)
	if err != nil || detail.Element.States.Has(page.Hidden) {
		return shot
	}
	shot.PNG, err = actions.Repaint(picture, func(canvas *image.RGBA) {
		if !detail.Box.Pixels().Overlaps(canvas.Rect) {
			return
		}
		// A white edge keeps the outline clear on a red page.
		const margin, width = 6, 3
		box := detail.Box.Pixels().Inset(-margin).Intersect(canvas.Rect)
		frame(canvas, box, width+2, color.White)
		frame(canvas, box.Inset(1), width, color.RGBA{R: 0xe1, G: 0x1d, B: 0x48, A: 0xff})
		shot.Box, shot.Target = &detail.Box, secret.RedactURLs(x.Scrub(record.Spoken(*target, "")))
	})
	if err != nil {
		return nil
	}
	return shot
}

// frame draws a line of the given width just inside r.
func frame(canvas draw.Image, r image.Rectangle, width int, c color.Color) {
	for _, side := range []image.Rectangle{
		image.Rect(r.Min.X, r.Min.Y, r.Max.X, r.Min.Y+width), image.Rect(r.Min.X, r.Max.Y-width, r.Max.X, r.Max.Y),
		image.Rect(r.Min.X, r.Min.Y, r.Min.X+width, r.Max.Y), image.Rect(r.Max.X-width, r.Min.Y, r.Max.X, r.Max.Y),
	} {
		draw.Draw(canvas, side, image.NewUniform(c), image.Point{}, draw.Src)
	}
}
