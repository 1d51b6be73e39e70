package ui

import (
	"image"
	"image/color"
	"image/draw"
	"regexp"
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
	"pgregory.net/rapid"

	"dowser/session"
	"dowser/session/page"
)

// blankPicture is of a blue 800×400 viewport, which 100×25 cells show at the size of its letters.
func blankPicture(profile colorprofile.Profile) *picture {
	backdrop := image.NewRGBA(image.Rect(0, 0, 200, 100))
	draw.Draw(backdrop, backdrop.Rect, image.NewUniform(color.RGBA{0, 0, 0xff, 0xff}), image.Point{}, draw.Src)
	view := &session.View{Width: 800, Height: 400, Backdrop: backdrop, Boxes: map[page.Ref]session.Box{}}
	return &picture{view: view, list: &page.Snapshot{}, profile: profile}
}

func (p *picture) addWords(text string, x, y float64) page.Rect {
	rect := page.Rect{X: x, Y: y, W: float64(8 * ansi.StringWidth(text)), H: 16}
	p.view.Runs = append(p.view.Runs, session.Run{Text: text, Rect: rect, Ink: pictureGrey(0), Paper: pictureGrey(0xff)})
	return rect
}

func (p *picture) addControl(text string, x, y float64) page.Ref {
	ref := page.Ref{Doc: 1, Node: int32(len(p.list.Elements) + 1)}
	rect := page.Rect{X: x, Y: y, W: 80, H: 16}
	if text != "" {
		rect = p.addWords(text, x, y)
		p.view.Runs[len(p.view.Runs)-1].Within = ref
	}
	p.view.Boxes[ref] = session.Box{Rect: rect}
	p.list.Elements = append(p.list.Elements, page.Element{Index: len(p.list.Elements), Ref: ref, Name: text})
	return ref
}

func (p *picture) wantText(t *testing.T, w, h int, wanted ...string) {
	t.Helper()
	got := ansi.Strip(p.draw(w, h))
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Errorf("the picture lacks %q:\n%s", want, got)
		}
	}
}

func (p *picture) onTerminal(t *testing.T) *vt.Emulator {
	t.Helper()
	terminal := vt.NewEmulator(100, 25)
	if _, err := terminal.WriteString(strings.ReplaceAll(p.draw(100, 25), "\n", "\r\n")); err != nil {
		t.Fatal(err)
	}
	return terminal
}

func TestPictureNumbersALinkWithoutLosingTheWordsAroundIt(t *testing.T) {
	p := blankPicture(colorprofile.TrueColor)
	p.addWords("Read the", 80, 32)
	p.addControl("manual", 152, 32)
	p.addWords(", twice.", 200, 32)
	p.wantText(t, 100, 25, "Read the 0manual, twice.")
}

func TestPictureGivesWordsInAChildToTheListedControl(t *testing.T) {
	p := blankPicture(colorprofile.TrueColor)
	button, child := p.addControl("Save", 80, 32), page.Ref{Doc: 1, Node: 99}
	p.view.Runs[0].Within, p.view.Boxes[child] = child, session.Box{Within: button}
	p.wantText(t, 100, 25, "0Save")
}

func TestPictureCutsWordsButNeverNumbers(t *testing.T) {
	p := blankPicture(colorprofile.TrueColor)
	for i, name := range []string{"Products", "Services", "Contacts"} {
		p.addControl(name, float64(40+100*i), 32)
	}
	p.wantText(t, 40, 10, "0Pr… 1Se… 2Contacts")
}

func TestPictureShowsTheSelectedElementInACrowd(t *testing.T) {
	p := blankPicture(colorprofile.TrueColor)
	for row := range 20 {
		p.addControl("Row", 80, float64(16*row))
	}
	p.selected = p.list.Elements[13].Ref
	p.wantText(t, 20, 5, "13Row")
}

func TestPictureOutlinesTheSelectedElement(t *testing.T) {
	p := blankPicture(colorprofile.TrueColor)
	p.selected = p.addControl("買う", 80, 32)
	p.wantText(t, 100, 25, "┏━━━━━┓", "┃0買う┃", "┗━━━━━┛")
}

func TestPicturePointerHidesNoLetter(t *testing.T) {
	p := blankPicture(colorprofile.TrueColor)
	p.addControl("買う", 80, 32)
	p.pointer = &page.Point{X: 400, Y: 200}
	p.wantText(t, 100, 25, "↖")
	p.pointer = &page.Point{X: 92, Y: 40}
	p.wantText(t, 100, 25, "0買う")
}

func TestPictureTakesItsColoursFromThePage(t *testing.T) {
	for profile, want := range map[colorprofile.Profile]color.Color{
		colorprofile.TrueColor: color.RGBA{0, 0, 0xff, 0xff},
		colorprofile.ANSI256:   ansi.IndexedColor(21),
		colorprofile.ANSI:      ansi.BrightBlue,
	} {
		got := blankPicture(profile).onTerminal(t).CellAt(50, 12).Style.Bg
		if got == nil || color.RGBAModel.Convert(got) != color.RGBAModel.Convert(want) {
			t.Errorf("%v: the backdrop is %v, want %v", profile, got, want)
		}
	}
}

func TestPictureKeepsFaintWordsReadable(t *testing.T) {
	for _, profile := range []colorprofile.Profile{colorprofile.TrueColor, colorprofile.ANSI256, colorprofile.ANSI} {
		p := blankPicture(profile)
		p.addWords("faint", 80, 32)
		p.view.Runs[0].Ink = pictureGrey(0xee)
		cell := p.onTerminal(t).CellAt(10, 2)
		if cell.Content != "f" || pictureContrast(cell.Style.Fg, cell.Style.Bg) < pictureLeastContrast {
			t.Errorf("%v: drew %q in %v on %v", profile, cell.Content, cell.Style.Fg, cell.Style.Bg)
		}
	}
}

func TestPictureWithoutColour(t *testing.T) {
	p := blankPicture(colorprofile.ASCII)
	p.selected, p.pointer = p.addControl("Save", 80, 32), &page.Point{X: 400, Y: 200}
	p.wantText(t, 100, 25, "┃0Save┃")
	if colour := regexp.MustCompile(`[\[;]([349]\d|10\d)[;m]|▄`).FindString(p.draw(100, 25)); colour != "" {
		t.Errorf("the picture has a colour: %q", colour)
	}
}

func TestPictureFindsTheElementUnderTheMouse(t *testing.T) {
	p := blankPicture(colorprofile.TrueColor)
	p.addControl("Save", 80, 32)
	p.addControl("", 400, 160)
	const margin = 10
	for at, want := range map[image.Point]int{{9, 2}: 0, {13, 2}: 0, {57, 10}: 1, {30, 20}: page.Unlisted} {
		got, ok := p.elementAt(100+2*margin, 25, at.X+margin, at.Y)
		if ok != (want != page.Unlisted) || ok && got.Index != want {
			t.Errorf("at %v: got %v, %v; want number %d", at, got, ok, want)
		}
	}
}

func TestPictureAlwaysFillsItsPaneExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := blankPicture(rapid.SampledFrom([]colorprofile.Profile{colorprofile.ASCII, colorprofile.TrueColor}).Draw(t, "profile"))
		p.view.Height = rapid.Float64Range(1, 3000).Draw(t, "height")
		place := rapid.Float64Range(-50, 850)
		for _, text := range rapid.SliceOfN(rapid.StringOfN(rapid.RuneFrom([]rune("ab 漢😀\u0301")), 0, 12, -1), 0, 30).Draw(t, "texts") {
			p.selected = p.addControl(text, place.Draw(t, "x"), place.Draw(t, "y"))
		}
		p.pointer = &page.Point{X: place.Draw(t, "x"), Y: place.Draw(t, "y")}
		w, h := rapid.IntRange(1, 120).Draw(t, "w"), rapid.IntRange(1, 40).Draw(t, "h")
		lines := strings.Split(p.draw(w, h), "\n")
		if len(lines) != h {
			t.Fatalf("%d lines, want %d", len(lines), h)
		}
		for _, line := range lines {
			if got := ansi.StringWidth(line); got != w {
				t.Fatalf("%q is %d cells wide, want %d", line, got, w)
			}
		}
	})
}

func BenchmarkPicture(b *testing.B) {
	p := blankPicture(colorprofile.TrueColor)
	for i := range 400 {
		p.selected = p.addControl("Row", float64(i%16*50), float64(i/16*16))
	}
	for b.Loop() {
		p.draw(160, 45)
	}
}
