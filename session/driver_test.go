package session_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"dowser/session"
	"dowser/session/page"
	"dowser/session/sessiontest"
)

// driver takes steps as the executor does: act, settle, list.
type driver struct {
	*sessiontest.Site
	t *testing.T
	s *session.Session
	// list is the last one that the user was shown.
	list     *page.Snapshot
	settling page.Settling
	remark   string
	ctx      context.Context
}

func drive(t *testing.T, html string) *driver {
	t.Helper()
	return driveSite(t, sessiontest.Start(t), sessiontest.Serve(t, html))
}

// driveFrames serves a page that is made from the URLs of other pages.
func driveFrames(t *testing.T, html func(site *sessiontest.Site) string) *driver {
	t.Helper()
	site := sessiontest.Serve(t, "")
	d := &driver{Site: site, t: t, s: sessiontest.Start(t), ctx: t.Context()}
	d.must(d.visit(site.Page(html(site))))
	return d
}

func driveSite(t *testing.T, s *session.Session, site *sessiontest.Site) *driver {
	t.Helper()
	d := &driver{Site: site, t: t, s: s, ctx: t.Context()}
	d.must(d.visit(site.URL))
	return d
}

// impatient cuts the wait for an element, for a test that expects it to run out.
func (d *driver) impatient() *driver {
	timeout := 300 * time.Millisecond
	d.ctx = session.WithActionOptions(d.ctx, session.ActionOptions{Timeout: &timeout})
	return d
}

func (d *driver) tab() *session.Tab { return d.s.Current() }

func (d *driver) step(err error) error {
	var settleErr error
	d.settling, settleErr = d.s.Settle(d.ctx)
	d.list = d.tab().Reader.List(d.t.Context(), false)
	if err != nil {
		return err
	}
	return settleErr
}

func (d *driver) remarked(remark string, err error) error {
	d.remark = remark
	return d.step(err)
}

func (d *driver) must(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatalf("%v\nlist: %q", err, labels(d.list))
	}
}

// fails checks an error's kind, and that its message holds the given words.
func (d *driver) fails(err error, kind page.ErrorKind, words ...string) {
	d.t.Helper()
	if !page.IsKind(err, kind) {
		d.t.Fatalf("got %#v, want an error of kind %s", err, kind)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			d.t.Errorf("the message %q lacks %q", err, word)
		}
	}
}

// row finds a control by its label in the last list.
func (d *driver) row(label string) page.Element {
	d.t.Helper()
	return d.rowIn(d.list, label)
}

// thing finds any element by its label, preferring a control, then text, to a container.
func (d *driver) thing(label string) page.Element {
	d.t.Helper()
	return d.rowIn(d.tab().Reader.List(d.ctx, true), label)
}

func (d *driver) rowIn(list *page.Snapshot, label string) page.Element {
	d.t.Helper()
	for kind := page.Control; kind <= page.Container; kind++ {
		for _, e := range list.Elements {
			if e.Kind == kind && (e.Label() == label || e.Context == label || kind == page.Container && e.Name == label) {
				return e
			}
		}
	}
	d.t.Fatalf("no row is %q: the list has %q (blocked: %v)", label, labels(list), list.Blocked)
	return page.Element{}
}

func labels(list *page.Snapshot) []string {
	var all []string
	for _, e := range list.Elements {
		all = append(all, e.Role+" "+e.Label())
	}
	return all
}

// lists checks the whole of the last list, each row as its role and label.
func (d *driver) lists(want ...string) {
	d.t.Helper()
	if got := labels(d.list); !slices.Equal(got, want) {
		d.t.Fatalf("the list is %q, want %q (blocked: %v)", got, want, d.list.Blocked)
	}
}

func (d *driver) visit(url string) error { return d.step(d.tab().Visit(d.ctx, url)) }

func (d *driver) click(label string) error {
	d.t.Helper()
	return d.remarked(d.tab().Mouse.Click(d.ctx, d.row(label), session.Click{}))
}

func (d *driver) hover(label string) error {
	d.t.Helper()
	return d.step(d.tab().Mouse.Hover(d.ctx, d.thing(label)))
}

func (d *driver) typeIn(label, text string) error {
	d.t.Helper()
	return d.remarked(d.tab().Keyboard.Type(d.ctx, d.row(label), text))
}

func (d *driver) drag(from string, place session.Place, to string) error {
	d.t.Helper()
	destination := d.thing(to)
	return d.remarked(d.tab().Mouse.Drag(d.ctx, d.thing(from), session.Drop{Destination: &destination, Place: place}))
}

// poke has the page run its global poke function by itself, outside any step, and waits until it has.
func (d *driver) poke() {
	d.t.Helper()
	d.Poke()
	d.Expect(d.t, "poked")
}

// awaitList follows the page's own changes until the list passes a test.
func (d *driver) awaitList(ok func(*page.Snapshot) bool) {
	d.t.Helper()
	ctx, cancel := context.WithTimeout(d.ctx, 20*time.Second)
	defer cancel()
	for !ok(d.list) {
		if d.list = d.s.NextList(ctx); ctx.Err() != nil {
			d.t.Fatalf("the list never came: the last was %q (blocked: %v)", labels(d.list), d.list.Blocked)
		}
	}
}

func has(label string) func(*page.Snapshot) bool {
	return func(list *page.Snapshot) bool {
		return slices.ContainsFunc(list.Elements, func(e page.Element) bool { return e.Label() == label })
	}
}

// onPoke is a script that runs code when the test pokes the page.
func onPoke(code string) string {
	return `<script>new EventSource('/poke').onmessage = e => { e.target.close(); ` + code + `; log('poked') }</script>`
}

// addButton is a script's way to show in the list that it has got somewhere.
const addButton = `<script>function add(name) {
  return document.body.appendChild(Object.assign(document.createElement('button'), {textContent: name}))
}</script>`
