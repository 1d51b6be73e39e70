package session_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"dowser/session"
	"dowser/session/page"
	"dowser/session/sessiontest"
)

func TestATabThatAStepOpensBecomesCurrentUntilItCloses(t *testing.T) {
	t.Parallel()
	for name, opener := range map[string]string{
		"a link":               `<a target="_blank" href="%s">Open</a>`,
		"a script, later":      `<button onclick="setTimeout(() => window.open('%s', '', 'width=400'), 99)">Open</button>`,
		"a blank one, sent on": `<button onclick="const w = window.open(); setTimeout(() => w.location = '%s', 99)">Open</button>`,
	} {
		t.Run(name, func(t *testing.T) {
			d := driveFrames(t, func(site *sessiontest.Site) string {
				return fmt.Sprintf(opener, site.CrossPage(addButton+`<script>fetch('/slow?ms=99').then(() => add('Close').onclick = () => close())</script>`))
			})
			first := d.list.Tab
			d.must(d.click("Open"))
			if d.lists("button Close"); d.list.Tab <= first || len(d.s.Tabs()) != 2 {
				t.Fatalf("the tabs are %+v", d.s.Tabs())
			}
			d.must(d.click("Close"))
			if d.list.Tab != first || !has("Open")(d.list) {
				t.Errorf("now in tab %d with %q (blocked: %v)", d.list.Tab, labels(d.list), d.list.Blocked)
			}
		})
	}
}

func TestClosingTheLastTabLeavesABlankOne(t *testing.T) {
	t.Parallel()
	d := drive(t, `<button onclick="onbeforeunload = e => e.preventDefault()">Edit</button>`)
	first := d.list.Tab
	d.must(d.click("Edit"))
	d.must(d.step(d.tab().Close(d.ctx)))
	if d.list.Tab <= first || d.list.URL != "about:blank" || d.list.Blocked != nil || len(d.s.Tabs()) != 1 {
		t.Errorf("the list is %+v", d.list)
	}
	d.fails(d.s.Switch(d.ctx, first), page.InvalidArgument, fmt.Sprint(d.list.Tab))
}

func TestBackAndForwardThroughThePageCache(t *testing.T) {
	t.Parallel()
	d := driveFrames(t, func(site *sessiontest.Site) string {
		return `<button onclick="this.textContent += '!'">Count</button><a href="#part">Part</a><a href="` + site.CrossPage(`<button>Second</button>`) +
			`">Next</a><iframe src="` + site.CrossPage(`<button onclick="this.textContent += '!'">Inner</button>`) + `"></iframe>`
	})
	d.fails(d.step(d.tab().Back(d.ctx)), page.InvalidArgument)
	d.must(d.click("Count"))
	d.must(d.click("Part"))
	d.must(d.click("Next"))
	d.must(d.step(d.tab().Back(d.ctx)))
	d.must(d.click("Count!"))
	d.must(d.click("Inner"))
	d.lists("button Count!!", "link Part", "link Next", "button Inner!")
	d.must(d.step(d.tab().Back(d.ctx)))
	if strings.Contains(d.list.URL, "#") {
		t.Errorf("still at %s", d.list.URL)
	}
	d.must(d.step(d.tab().Forward(d.ctx)))
	d.must(d.step(d.tab().Forward(d.ctx)))
	d.lists("button Second")
}

func TestDownloadsAreSavedAndOverwriteNothing(t *testing.T) {
	t.Parallel()
	site := sessiontest.Serve(t, `<a href="/file">Served</a><a href="/file" target="_blank">Elsewhere</a>
		<button onclick="Object.assign(document.createElement('a'), {download: '../notes.txt', href: window.URL.createObjectURL(new Blob(['made']))}).click()">Made</button>`)
	site.Mux.HandleFunc("/file", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", "attachment; filename=report.txt")
		fmt.Fprint(w, "served")
	})
	d := driveSite(t, sessiontest.Launch(t, session.Options{}), site)
	var got []string
	for _, label := range []string{"Served", "Elsewhere", "Made"} {
		_, cursor := d.s.Events(0)
		d.must(d.click(label))
		events, _ := d.s.Events(cursor)
		at := slices.IndexFunc(events, func(e page.Event) bool { return e.Kind == page.EventDownload })
		if at < 0 || filepath.Dir(events[at].Text) != d.s.Options().Downloads {
			t.Fatalf("%s set off %+v", label, events)
		}
		content, _ := os.ReadFile(events[at].Text)
		got = append(got, filepath.Base(events[at].Text)+" "+string(content))
	}
	if want := []string{"report.txt served", "report (1).txt served", "_notes.txt made"}; !slices.Equal(got, want) {
		t.Errorf("saved %q, want %q", got, want)
	}
}

func TestEventsSayWhatAStepSetOff(t *testing.T) {
	t.Parallel()
	d := drive(t, `<button onclick="console.error('Oh', 3, {a: 1}); fetch('/missing').then(() => { throw new RangeError('late') })">Go</button>`)
	_, cursor := d.s.Events(0)
	d.must(d.click("Go"))
	events, _ := d.s.Events(cursor)
	var got []string
	for _, e := range events {
		got = append(got, fmt.Sprint(e.Kind, " ", e.Text, " ", e.Status, " ", e.Problem))
	}
	if want := []string{"console Oh 3 {a: 1} 0 true", "request  404 true", "exception RangeError: late 0 true"}; !slices.Equal(got, want) {
		t.Errorf("the events are %q, want %q", got, want)
	}
}
