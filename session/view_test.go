package session_test

import (
	"context"
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"

	"dowser/session"
	"dowser/session/page"
	"dowser/session/sessiontest"
)

func (d *driver) view() *session.View {
	d.t.Helper()
	view, err := d.tab().Reader.View(d.ctx)
	d.must(err)
	return view
}

// sees checks all the words of a view, run by run.
func (d *driver) sees(want ...string) *session.View {
	d.t.Helper()
	view := d.view()
	var got []string
	for _, run := range view.Runs {
		got = append(got, run.Text)
	}
	if !slices.Equal(got, want) {
		d.t.Fatalf("the view has %q, want %q", got, want)
	}
	return view
}

func closeTo(got color.Color, want color.RGBA) bool {
	c := color.RGBAModel.Convert(got).(color.RGBA)
	return math.Abs(float64(c.R)-float64(want.R))+math.Abs(float64(c.G)-float64(want.G))+math.Abs(float64(c.B)-float64(want.B)) < 40
}

func TestViewHasWordsWithTheirColoursAndControl(t *testing.T) {
	t.Parallel()
	d := drive(t, `<body style="background: #008000">
		<button style="position: fixed; left: 100px; top: 50px; width: 200px; height: 60px; background: #00f; color: oklch(1 0 0)"><b>Save all</b></button>`)
	view, button := d.sees("Save all"), d.row("Save all").Ref
	if got := view.Boxes[button].Rect; got != (page.Rect{X: 100, Y: 50, W: 200, H: 60}) {
		t.Errorf("the button's box is %v", got)
	}
	run := view.Runs[0]
	if run.Within != button || !run.Bold || !closeTo(run.Ink, color.RGBA{255, 255, 255, 255}) || !closeTo(run.Paper, color.RGBA{0, 0, 255, 255}) {
		t.Errorf("the run is %+v", run)
	}
	if got := view.Backdrop.At(200, 100); !closeTo(got, color.RGBA{0, 128, 0, 255}) {
		t.Errorf("the backdrop is %v", got)
	}
}

func TestViewSplitsTextWhereItWraps(t *testing.T) {
	t.Parallel()
	drive(t, `<p style="font: 20px monospace; width: 11ch">one two three four</p><p style="font-size: 20px; width: 0">日本</p>`).
		sees("one two", "three four", "日", "本")
}

func TestViewLeavesOutWhatCannotBeSeen(t *testing.T) {
	t.Parallel()
	d := drive(t, `<p>plain</p><p hidden>hidden</p><p style="opacity: 0">clear</p><p style="visibility: hidden">invisible</p>
		<details><summary>more</summary>folded</details>
		<div style="height: 20px; overflow: hidden; line-height: 20px">first<br>clipped</div>
		<div style="position: relative"><button>covered</button><div style="position: absolute; inset: 0; background: red">cover</div></div>
		<div style="position: relative">glazed<div style="position: absolute; inset: 0"></div></div>
		<div style="margin-top: 2000px">below<p style="position: fixed; top: 400px; pointer-events: none">toast</p></div>`)
	view := d.sees("plain", "more", "first", "cover", "glazed", "toast")
	if box, has := view.Boxes[d.row("covered").Ref]; has {
		t.Errorf("the covered button has a box: %v", box)
	}
}

func TestViewShowsWhatFieldsHoldButNoSecret(t *testing.T) {
	t.Parallel()
	d := drive(t, `<input value="Ada"><input placeholder="Town"><select><option>One<option selected>Two</select>
		<input type="checkbox" checked><textarea rows="3">up`+"\n"+`down</textarea>
		<input id="p" type="password" value="hunter2"><input autocomplete="cc-number" value="4111"><input autocomplete="one-time-code" value="123456">
		<button onclick="p.type = 'text'">Show</button>`)
	d.must(d.click("Show"))
	d.sees("Ada", "Town", "Two", "[x]", "up", "down", "••••••", "••••••", "••••••", "Show")
}

func TestViewReadsShadowRoots(t *testing.T) {
	t.Parallel()
	drive(t, `<div id="host">slotted</div><script>host.attachShadow({mode: 'closed'}).innerHTML = '<p>inner</p><slot></slot>'</script>`).
		sees("inner", "slotted")
}

func TestViewPlacesWhatIsInFrames(t *testing.T) {
	t.Parallel()
	d := driveFrames(t, func(site *sessiontest.Site) string {
		return `<iframe style="position: fixed; left: 300px; top: 200px; border: 10px solid" src="` + site.CrossPage(`
			<button style="position: fixed; left: 20px; top: 30px; width: 80px; height: 40px">Inside</button>
			<p style="position: fixed; left: 200px">Under</p>`) + `"></iframe>
			<div style="position: fixed; left: 500px; top: 0; width: 200px; height: 500px; background: red"></div>`
	})
	view := d.sees("Inside")
	if got := view.Boxes[d.row("Inside").Ref].Rect; got != (page.Rect{X: 330, Y: 240, W: 80, H: 40}) {
		t.Errorf("the button's box is %v", got)
	}
}

func TestViewFindsItsPlaceInALongText(t *testing.T) {
	t.Parallel()
	var text strings.Builder
	for i := range 20000 {
		fmt.Fprintf(&text, "line %d\n", i)
	}
	d := drive(t, `<body style="margin: 0"><pre style="margin: 0; line-height: 240px">`+text.String()+`</pre><script>scrollTo(0, 240 * 15000)</script>`)
	d.sees("line 15000", "line 15001", "line 15002")
}

func TestViewOfALargePageFindsWhatIsFixedOnScreen(t *testing.T) {
	t.Parallel()
	drive(t, `<p style="height: 1000px">top</p>`+strings.Repeat(`<p>row</p>`, 3000)+
		`<footer>end<p style="position: fixed; bottom: 0; height: 60px; width: 300px">cookies</p></footer>`).sees("top", "cookies")
}

func TestViewDefusesWords(t *testing.T) {
	t.Parallel()
	drive(t, `<p id="p"></p><script>p.textContent = 'a\x1b[2Jb'</script>`).sees("a\ufffd[2Jb")
}

func TestViewDoesNotDisturbThePage(t *testing.T) {
	t.Parallel()
	d := drive(t, `<style>button:not(:hover) + p {display: none}</style><div style="height: 3000px"></div><button onclick="log('click')">Menu</button><p>Item</p>
		<script>function watch() {
			for (const type of ['resize', 'scroll', 'pointerover', 'pointerout', 'blur']) addEventListener(type, () => log(type), true);
			new MutationObserver(() => log('mutation')).observe(document, {subtree: true, childList: true, attributes: true});
		}</script><div style="height: 3000px"></div>`+onPoke("watch()"))
	d.must(d.hover("Menu"))
	d.sees("Menu", "Item")
	d.poke()
	d.sees("Menu", "Item")
	d.must(d.click("Menu"))
	d.Expect(t, "click")
}

func TestViewOfABlockedPageSaysWhy(t *testing.T) {
	t.Parallel()
	d := drive(t, `<button onclick="alert('hi')">Ask</button>`)
	d.must(d.click("Ask"))
	_, err := d.tab().Reader.View(d.ctx)
	d.fails(err, page.DialogOpen)
}

func TestViewStopsWhenCancelled(t *testing.T) {
	t.Parallel()
	d := drive(t, `<p>words</p>`)
	ctx, cancel := context.WithCancel(d.ctx)
	cancel()
	_, err := d.tab().Reader.View(ctx)
	d.fails(err, page.Cancelled)
}
