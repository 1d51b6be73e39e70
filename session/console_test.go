package session_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"dowser/session/page"
	"dowser/session/sessiontest"
)

// awaitLine follows the log until a line has the text, and returns the log from where it began.
func (d *driver) awaitLine(cursor uint64, text string) []page.Event {
	d.t.Helper()
	for limit := time.After(time.Minute); ; {
		events, _ := d.s.Events(cursor)
		if slices.ContainsFunc(events, func(e page.Event) bool { return strings.Contains(e.Text, text) }) {
			return events
		}
		select {
		case <-d.s.Changed():
		case <-limit:
			d.t.Fatalf("no line has %q", text)
		}
	}
}

func TestAPageThatLogsTooFastStaysUsable(t *testing.T) {
	site := sessiontest.Serve(t, "")
	next := site.Page(addButton + `<button onclick="log('next')">Next</button>` + onPoke(`add('Poked')`))
	d := &driver{Site: site, t: t, s: sessiontest.Start(t), ctx: t.Context()}
	d.must(d.visit(site.Page(`<script>let n = 0;
		function frame() { document.body.insertAdjacentHTML('beforeend', '<iframe srcdoc="<button onclick=top.log(1)>Inner</button>"></iframe>') }</script>
		<button onclick="setInterval(() => { for (let i = 0; i < 300; i++) console.log(n++) }, 10)">Flood</button>
		<button onclick="frame()">Frame</button><a href="` + next + `">Leave</a>`)))
	_, cursor := d.s.Events(0)
	frame, leave := d.row("Frame"), d.row("Leave")
	d.must(d.click("Flood"))
	d.awaitLine(cursor, "floods the console")
	d.must(d.step(clickErr(d, frame)))
	d.must(d.click("Inner"))
	d.must(d.step(clickErr(d, leave)))
	d.must(d.click("Next"))
	d.Expect(t, "1", "next")
	d.poke()
	d.awaitList(has("Poked"))
}

func TestNoLineIsLoggedTwiceAfterAMuting(t *testing.T) {
	d := drive(t, `<button onclick="for (let i = 0; i < 2100; i++) console.log(i); setTimeout(() => console.error('after'), 50)">Burst</button>`)
	_, cursor := d.s.Events(0)
	d.must(d.click("Burst"))
	seen := map[string]bool{}
	for _, e := range d.awaitLine(cursor, "after") {
		if seen[e.Text] {
			t.Fatalf("%q is logged twice", e.Text)
		}
		seen[e.Text] = true
	}
}
