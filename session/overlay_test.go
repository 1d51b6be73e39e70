package session_test

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"dowser/session"
	"dowser/session/page"
	"dowser/session/sessiontest"
)

// driveHeaded starts a browser that dowser takes for a headed one, but that needs no display.
func driveHeaded(t *testing.T, html func(*sessiontest.Site) string) *driver {
	t.Helper()
	wrapper := filepath.Join(t.TempDir(), "browser")
	if err := os.WriteFile(wrapper, []byte("#!/bin/sh\nexec "+strconv.Quote(sessiontest.Browser(t))+` --headless "$@"`), 0o700); err != nil {
		t.Fatal(err)
	}
	site := sessiontest.Serve(t, "")
	d := &driver{Site: site, t: t, s: sessiontest.Launch(t, session.Options{Browser: wrapper, Headed: true}), ctx: t.Context()}
	d.must(d.visit(site.Page(html(site))))
	return d
}

// overlay draws the overlay, and returns once every document has done so.
func (d *driver) overlay(selected page.Ref) {
	d.t.Helper()
	d.must(d.tab().Reader.Overlay(d.ctx, d.list, selected))
	d.list = d.tab().Reader.List(d.ctx, false)
}

// showsColour waits for a screenshot that has a colour in an area.
func (d *driver) showsColour(what string, want color.RGBA, area image.Rectangle) {
	d.t.Helper()
	const frames = 100
	for range frames {
		shot, err := d.tab().Reader.Screenshot(d.ctx)
		d.must(err)
		img, err := png.Decode(bytes.NewReader(shot))
		d.must(err)
		for i := range area.Dx() * area.Dy() {
			if closeTo(img.At(area.Min.X+i%area.Dx(), area.Min.Y+i/area.Dx()), want) {
				return
			}
		}
	}
	d.t.Fatalf("the window never showed %s in %v", what, area)
}

func TestOverlayShowsNumbersSelectionAndPointer(t *testing.T) {
	const box = `position: fixed; left: 100px; top: 100px; width: 200px; height: 100px`
	d := driveHeaded(t, func(site *sessiontest.Site) string {
		return `<button style="` + box + `" onclick="modal.showModal()">Open</button>
			<dialog id="modal" style="margin: 0; width: 100%; height: 100%"><button style="` + box + `; top: 300px">Close</button></dialog>
			<iframe style="position: fixed; left: 400px; top: 0; border: 0" src="` + site.CrossPage(`<button style="`+box+`">Inner</button>`) + `"></iframe>`
	})
	number, selection, pointer := color.RGBA{0xff, 0xd7, 0x4a, 0xff}, color.RGBA{0xc0, 0x1c, 0x8c, 0xff}, color.RGBA{0x22, 0xe0, 0xf0, 0xff}
	d.overlay(d.row("Open").Ref)
	d.showsColour("the outline", selection, image.Rect(190, 198, 210, 205))
	d.showsColour("the frame's number", number, image.Rect(490, 90, 510, 110))
	d.must(d.hover("Open"))
	d.showsColour("the pointer", pointer, image.Rect(200, 150, 215, 175))
	d.must(d.click("Open"))
	d.overlay(page.Ref{})
	d.showsColour("a number above the modal dialog", number, image.Rect(90, 290, 110, 310))
}

func TestOverlayIsNoPartOfThePage(t *testing.T) {
	d := driveHeaded(t, func(*sessiontest.Site) string {
		return `<style>::backdrop {background: red} canvas, dowser-overlay {display: block; height: 500px}</style>
			<p>Words</p><button onclick="log(document.documentElement.scrollHeight <= innerHeight)">Go</button>`
	})
	before := d.tab().Reader.List(d.ctx, true)
	d.overlay(d.row("Go").Ref)
	after := d.tab().Reader.List(d.ctx, true)
	if !slices.Equal(labels(before), labels(after)) || after.Elements[0].States.Has(page.Covered) {
		t.Errorf("the list was %q, and is now %+v", labels(before), after.Elements)
	}
	if text, err := d.tab().Reader.Text(d.ctx); err != nil || !slices.Equal(text, []string{"Words", "Go"}) {
		t.Errorf("the text is %q, %v", text, err)
	}
	d.showsColour("the page's own background", color.RGBA{0xff, 0xff, 0xff, 0xff}, image.Rect(600, 300, 601, 301))
	d.must(d.click("Go"))
	d.Expect(t, "true")
}

func TestOverlayIsOnlyForHeadedBrowsers(t *testing.T) {
	d := drive(t, `<button onclick="log(document.documentElement.children.length)">Go</button>`)
	d.overlay(d.row("Go").Ref)
	d.must(d.click("Go"))
	d.Expect(t, "2")
}
