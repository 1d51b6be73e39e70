package actions

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/draw"
	"image/png"

	"dowser/session"
	"dowser/session/page"
)

// Screenshot returns a PNG of a tab in which secret fields, and the text that
// repeats a secret, are painted over. It fails if it cannot be sure where they are.
func (x *Executor) Screenshot(ctx context.Context, tab *session.Tab) ([]byte, error) {
	// Looking before and after covers a field that moves or appears meanwhile.
	before, err := x.secretBoxes(ctx, tab)
	harmless := len(before) == 0 && x.secrets.IsEmpty()
	if err != nil && !harmless {
		return nil, err
	}
	picture, err := tab.Reader.Screenshot(ctx)
	if err != nil || harmless {
		return picture, err
	}
	after, err := x.secretBoxes(ctx, tab)
	if err != nil {
		return nil, err
	}
	return Repaint(picture, func(canvas *image.RGBA) {
		for _, box := range append(before, after...) {
			draw.Draw(canvas, box.Pixels(), image.NewUniform(color.Gray{Y: 0x55}), image.Point{}, draw.Src)
		}
	})
}

func (x *Executor) secretBoxes(ctx context.Context, tab *session.Tab) ([]page.Rect, error) {
	runs, err := tab.Reader.AllRuns(ctx)
	var boxes []page.Rect
	for i, run := range x.ScrubRuns(runs) {
		if run.Secret || run.Text != runs[i].Text {
			boxes = append(boxes, run.Rect)
		}
	}
	return boxes, err
}

// ScrubRuns returns a copy of the words in a view, with secrets masked.
func (x *Executor) ScrubRuns(runs []session.Run) []session.Run {
	masked, texts := make([]session.Run, len(runs)), make([]string, len(runs))
	for i, run := range runs {
		masked[i], texts[i] = run, run.Text
	}
	for i, text := range x.secrets.Lines(texts) {
		masked[i].Text = text
	}
	return masked
}

// Repaint draws on a PNG itself, so that what it hides is in no file.
func Repaint(picture []byte, paint func(*image.RGBA)) ([]byte, error) {
	source, err := png.Decode(bytes.NewReader(picture))
	if err != nil {
		return nil, err
	}
	canvas := image.NewRGBA(source.Bounds())
	draw.Draw(canvas, canvas.Rect, source, image.Point{}, draw.Src)
	paint(canvas)
	var out bytes.Buffer
	err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, canvas)
	return out.Bytes(), err
}
