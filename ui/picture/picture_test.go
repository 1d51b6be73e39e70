package picture

import (
	"image"
	"image/color"
	"image/draw"
	"regexp"
	"strings"
	"testing"

	"charm.land/cvt"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"dowser/session"
	"dowser/session/page"
)

// blankPicture is of a blue 800×400 viewport, which 100×25 cells show at the size of its letters.
func blankPicture(profile colorprofile.Profile) *Picture {
	backdrop := image.NewRGBA(image.Rect(0, 0, 200, 100))
	draw.Draw(backdrop, backdrop.Rect, image.NewUniform(color.RGBA{0, 0, 0xff, 0xff}), image.Point{}, draw.Src)
	view := &session.View{Width: 800, Height: 400, Backdrop: backdrop, Boxes: map[page.Ref]session.Box{}}
	return &Picture{View: view, List: &page.Snapshot{}, Profile: profile}
}

func (p *Picture) addWords(text string, x, y float64) page.Rect {
	rect := page.Rect{X: x, Y: y, W: float64(8 * ansi.StringWidth(text)), H: 16}
	p.View.Runs = append(p.View.Runs, session.Run{Text: text, Rect: rect, Ink: grey(0), Paper: grey(0xff)})
	return rect
}

func (p *Picture) addControl(text string, x, y float64) page.Ref {
	ref := page.Ref{Doc: 1, Node: int32(len(p.List.Elements) + 1)}
	rect := page.Rect{X: x, Y: y, W: 80, H: 16}
	if text != "" {
		rect = p.addWords(text, x, y)
		p.View.Runs[len(p.View.Runs)-1].Within = ref
	}
	p.View.Boxes[ref] = session.Box{Rect: rect}
	p.List.Elements = append(p.List.Elements, page.Element{Index: len(p.List.Elements), Ref: ref, Name: text})
	return ref
}

func (p *Picture) wantText(t *testing.T, w, h int, wanted ...string) {
	t.Helper()
	got := ansi.Strip(p.Draw(w, h))
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Errorf("the picture lacks %q:\n%s", want, got)
		}
	}
}

func (p *Picture) onTerminal(t *testing.T) *cvt.Emulator {
	t.Helper()
	terminal := cvt.NewEmulator(100, 25)
	if _, err := terminal.WriteString(strings.ReplaceAll(p.Draw(100, 25), "\n", "\r\n")); err != nil {
		t.Fatal(err)
	}
	return terminal
}

func TestNumbersALinkWithoutLosingTheWordsAroundIt(t *testing.T) {
	p := blankPicture(colorprofile.TrueColor)
	p.addWords("Read the", 80, 32)
	p.addControl("manual", 152, 32)
	p.addWords(", twice.", 200, 32)
	p.wantText(t, 100, 25, "Read the 0manual, twice.")
}

func TestGivesWordsInAChildToTheListedControl(t *testing.T) {
	p := blankPicture(colorprofile.TrueColor)
	button, child := p.addControl("Save", 80, 32), page.Ref{Doc: 1, Node: 99}
	p.View.Runs[0].Within, p.View.Boxes[child] = child, session.Box{Within: button}
	p.wantText(t, 100, 25, "0Save")
}

func TestCutsWordsButNeverNumbers(t *testing.T) {
	p := blankPicture(colorprofile.TrueColor)
	for i, name := range []string{"Products", "Services", "Contacts"} {
		p.addControl(name, float64(40+100*i), 32)
	}
	p.wantText(t, 40, 10, "0Pr… 1Se… 2Contacts")
}

func TestShowsTheSelectedElementInACrowd(t *testing.T) {
	p := blankPicture(colorprofile.TrueColor)
	for row := range 20 {
		p.addControl("Row", 80, float64(16*row))
	}
	p.Selected = p.List.Elements[13].Ref
	p.wantText(t, 20, 5, "13Row")
}

func TestOutlinesTheSelectedElement(t *testing.T) {
	p := blankPicture(colorprofile.TrueColor)
	p.Selected = p.addControl("買う", 80, 32)
	p.wantText(t, 100, 25, "┏━━━━━┓", "┃0買う┃", "┗━━━━━┛")
}

func TestPointerHidesNoLetter(t *testing.T) {
	p := blankPicture(colorprofile.TrueColor)
	p.addControl("買う", 80, 32)
	p.Pointer = page.Point{X: 400, Y: 200}
	p.wantText(t, 100, 25, "↖")
	p.Pointer = page.Point{X: 92, Y: 40}
	p.wantText(t, 100, 25, "0買う")
}

func TestTakesItsColoursFromThePage(t *testing.T) {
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

func TestKeepsFaintWordsReadable(t *testing.T) {
	for _, profile := range []colorprofile.Profile{colorprofile.TrueColor, colorprofile.ANSI256, colorprofile.ANSI} {
		p := blankPicture(profile)
		p.addWords("faint", 80, 32)
		p.View.Runs[0].Ink = grey(0xee)
		cell := p.onTerminal(t).CellAt(10, 2)
		if cell.Content != "f" || contrast(cell.Style.Fg, cell.Style.Bg) < leastContrast {
			t.Errorf("%v: drew %q in %v on %v", profile, cell.Content, cell.Style.Fg, cell.Style.Bg)
		}
	}
}

func TestWithoutColour(t *testing.T) {
	p := blankPicture(colorprofile.ASCII)
	p.Selected, p.Pointer = p.addControl("Save", 80, 32), page.Point{X: 400, Y: 200}
	p.wantText(t, 100, 25, "┃0Save┃")
	if colour := regexp.MustCompile(`[\[;]([349]\d|10\d)[;m]|▄`).FindString(p.Draw(100, 25)); colour != "" {
		t.Errorf("the picture has a colour: %q", colour)
	}
}

func TestFindsTheElementUnderTheMouse(t *testing.T) {
	p := blankPicture(colorprofile.TrueColor)
	p.addControl("Save", 80, 32)
	p.addControl("", 400, 160)
	const margin = 10
	for at, want := range map[image.Point]int{{9, 2}: 0, {13, 2}: 0, {57, 10}: 1, {30, 20}: page.Unlisted} {
		got, ok := p.ElementAt(100+2*margin, 25, at.X+margin, at.Y)
		if ok != (want != page.Unlisted) || ok && got.Index != want {
			t.Errorf("at %v: got %v, %v; want number %d", at, got, ok, want)
		}
	}
}

func TestAlwaysFillsItsPaneExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := blankPicture(rapid.SampledFrom([]colorprofile.Profile{colorprofile.ASCII, colorprofile.TrueColor}).Draw(t, "profile"))
		p.View.Height = rapid.Float64Range(1, 3000).Draw(t, "height")
		place := rapid.Float64Range(-50, 850)
		for _, text := range rapid.SliceOfN(rapid.StringOfN(rapid.RuneFrom([]rune("ab 漢😀\u0301")), 0, 12, -1), 0, 30).Draw(t, "texts") {
			p.Selected = p.addControl(text, place.Draw(t, "x"), place.Draw(t, "y"))
		}
		p.Pointer = page.Point{X: place.Draw(t, "x"), Y: place.Draw(t, "y")}
		w, h := rapid.IntRange(1, 120).Draw(t, "w"), rapid.IntRange(1, 40).Draw(t, "h")
		lines := strings.Split(p.Draw(w, h), "\n")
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

func BenchmarkDraw(b *testing.B) {
	p := blankPicture(colorprofile.TrueColor)
	for i := range 400 {
		p.Selected = p.addControl("Row", float64(i%16*50), float64(i/16*16))
	}
	for b.Loop() {
		p.Draw(160, 45)
	}
}
