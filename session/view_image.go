package session

import (
	"image"
	"image/color"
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
