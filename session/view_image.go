package session

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"slices"
)

// Shrink returns img at w×h pixels, each the mean of those that it covers. A
// sampling scaler would drop a page's thin borders, and a filtering one costs
// ten times as much.
func Shrink(img *image.RGBA, w, h int) *image.RGBA {
	small := image.NewRGBA(image.Rect(0, 0, w, h))
	size := img.Rect.Size()
	if img.Rect.Empty() {
		return small
	}
	for y := range h {
		top := y * size.Y / h
		bottom := max(top+1, (y+1)*size.Y/h)
		for x := range w {
			left := x * size.X / w
			right := max(left+1, (x+1)*size.X/w)
			var r, g, b int
			for row := top; row < bottom; row++ {
				for pix := img.Pix[row*img.Stride+4*left : row*img.Stride+4*right]; len(pix) >= 4; pix = pix[4:] {
					r, g, b = r+int(pix[0]), g+int(pix[1]), b+int(pix[2])
				}
			}
			n := (bottom - top) * (right - left)
			small.SetRGBA(x, y, color.RGBA{uint8(r / n), uint8(g / n), uint8(b / n), 0xff})
		}
	}
	return small
}

// backdropScale is how many times smaller than the viewport a View's Backdrop
// is. That still gives a pixel to each half cell of a terminal 320 cells wide.
const backdropScale = 4

// setBackdrop takes the view's colours from a screenshot. The words are painted
// out, since they are drawn again as characters and would show through as smudges.
func (v *View) setBackdrop(screenshot []byte) error {
	decoded, err := png.Decode(bytes.NewReader(screenshot))
	if err != nil {
		return fmt.Errorf("cannot read the browser's screenshot: %w", err)
	}
	img, opaque := decoded.(*image.RGBA)
	if !opaque {
		img = image.NewRGBA(decoded.Bounds())
		draw.Draw(img, img.Rect, decoded, image.Point{}, draw.Src)
	}
	scale := float64(img.Rect.Dx()) / v.Width // device pixels to a CSS pixel
	for i := range v.Runs {
		r := v.Runs[i].Rect
		area := image.Rect(int(r.X*scale), int(r.Y*scale), int((r.X+r.W)*scale)+1, int((r.Y+r.H)*scale)+1).Intersect(img.Rect)
		v.Runs[i].Paper = commonestColour(img, area)
		draw.Draw(img, area, image.NewUniform(v.Runs[i].Paper), image.Point{}, draw.Src)
	}
	v.Backdrop = Shrink(img, max(1, int(v.Width)/backdropScale), max(1, int(v.Height)/backdropScale))
	return nil
}

// commonestColour estimates the colour that most of an area has, as the median
// by brightness of a grid of samples: letters cover less than half of their line.
func commonestColour(img *image.RGBA, area image.Rectangle) color.RGBA {
	const side = 7
	samples := make([]color.RGBA, 0, side*side)
	for i := range side * side {
		samples = append(samples, img.RGBAAt(area.Min.X+(area.Dx()-1)*i/(side*side-1), area.Min.Y+(area.Dy()-1)*(i%side)/(side-1)))
	}
	slices.SortFunc(samples, func(a, b color.RGBA) int { return int(a.R) + int(a.G) + int(a.B) - int(b.R) - int(b.G) - int(b.B) })
	return samples[len(samples)/2]
}
