package journal

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"
	"slices"
	"time"

	"dowser/actions"
	"dowser/session/page"
)

// shotTimeout keeps a page that will not draw from holding up a note.
const shotTimeout = 5 * time.Second

// shoot takes a screenshot of the current tab. It returns nil if there is none
// to be had, or if it cannot be sure where the secrets are.
func shoot(ctx context.Context, x *actions.Executor, target *page.Element) *Shot {
	ctx, cancel := context.WithTimeout(ctx, shotTimeout)
	defer cancel()
	tab := x.Session().Current()
	// Looking before and after covers a field that moves or appears meanwhile.
	before, err := x.SecretBoxes(ctx, tab)
	if err != nil {
		return nil
	}
	picture, err := tab.Screenshot(ctx)
	if err != nil {
		return nil
	}
	after, err := x.SecretBoxes(ctx, tab)
	if err != nil {
		return nil
	}
	shot := &Shot{PNG: picture}
	if target != nil {
		if detail, err := tab.Detail(ctx, *target); err == nil && !detail.Element.States.Has(page.Hidden) {
			shot.Box, shot.Target = &detail.Box, actions.RedactURLs(x.Scrub(actions.Spoken(*target, "")))
		}
	}
	if shot.paint(slices.Concat(before, after)) != nil {
		return nil
	}
	return shot
}

// paint draws on the picture itself, so that what it hides is in no file.
func (s *Shot) paint(secrets []page.Rect) error {
	if len(secrets) == 0 && s.Box == nil {
		return nil
	}
	source, err := png.Decode(bytes.NewReader(s.PNG))
	if err != nil {
		return err
	}
	canvas := image.NewRGBA(source.Bounds())
	draw.Draw(canvas, canvas.Rect, source, image.Point{}, draw.Src)
	for _, box := range secrets {
		fill(canvas, pixels(box), color.Gray{Y: 0x55})
	}
	if s.Box != nil && pixels(*s.Box).Overlaps(canvas.Rect) {
		// The white edge keeps the outline clear on a red page, and the inset keeps it in the picture.
		box := pixels(*s.Box).Inset(-6).Intersect(canvas.Rect)
		frame(canvas, box, 5, color.White)
		frame(canvas, box.Inset(1), 3, color.RGBA{R: 0xe1, G: 0x1d, B: 0x48, A: 0xff})
	} else {
		s.Box, s.Target = nil, ""
	}
	var out bytes.Buffer
	err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, canvas)
	s.PNG = out.Bytes()
	return err
}

func pixels(r page.Rect) image.Rectangle {
	return image.Rect(int(math.Floor(r.X)), int(math.Floor(r.Y)), int(math.Ceil(r.X+r.W)), int(math.Ceil(r.Y+r.H)))
}

func fill(canvas draw.Image, r image.Rectangle, c color.Color) {
	draw.Draw(canvas, r, image.NewUniform(c), image.Point{}, draw.Src)
}

// frame draws a line of the given width just inside r.
func frame(canvas draw.Image, r image.Rectangle, width int, c color.Color) {
	fill(canvas, image.Rect(r.Min.X, r.Min.Y, r.Max.X, r.Min.Y+width), c)
	fill(canvas, image.Rect(r.Min.X, r.Max.Y-width, r.Max.X, r.Max.Y), c)
	fill(canvas, image.Rect(r.Min.X, r.Min.Y, r.Min.X+width, r.Max.Y), c)
	fill(canvas, image.Rect(r.Max.X-width, r.Min.Y, r.Max.X, r.Max.Y), c)
}
