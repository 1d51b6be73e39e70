//go:build soak

package playground_test

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/proto"

	"dowser/actions"
	"dowser/session"
	"dowser/session/page"
	"dowser/session/sessiontest"
)

var (
	soakSeed  = flag.Uint64("seed", 1, "the soak's seed")
	soakSteps = flag.Int("steps", 2000, "how many steps the soak takes")
)

// hangLimit is far more than the sum of the soak's timeouts.
const hangLimit = 30 * time.Second

// wanderer makes up steps as a careless user would.
type wanderer struct {
	*rand.Rand
	file string
	// home, if set, is the one page to stay on.
	home string
}

func (w wanderer) oneOf(choices ...string) string { return choices[w.IntN(len(choices))] }

func (w wanderer) next(list *page.Snapshot) string {
	switch {
	case list.Dialog != nil && w.IntN(4) > 0:
		return "dialog " + w.oneOf("accept", "dismiss")
	case list.Blocked != nil && list.Dialog == nil:
		return w.oneOf("stop", "stop", "reload", "back")
	case w.home == "" && (len(list.Elements) == 0 || w.IntN(12) == 0):
		return w.oneOf("back", "forward", "reload", "tab new", "tab close", "tab close", "tab close",
			"visit playground:/"+w.oneOf("shop", "board", "form", "frame"), "visit playground:/"+w.oneOf("dialogs", "account", "failures"))
	}
	number := func() string {
		// The site's navigation is left out when staying at home, and is otherwise picked less often.
		const navigation = 8
		if len(list.Elements) > navigation && (w.home != "" || w.IntN(3) > 0) {
			return strconv.Itoa(navigation + w.IntN(len(list.Elements)-navigation+1))
		}
		return strconv.Itoa(w.IntN(len(list.Elements) + 1))
	}
	text := strconv.Quote(w.oneOf("", "7", "tea", "Oolong", "2027-01-02", "日本語 é", "<b>", strings.Repeat("long ", 20)))
	return w.oneOf(
		"click "+number(), "click "+number(), "click "+number(), "click "+number(), "click --force "+number(),
		w.oneOf("double-click ", "right-click ", "scroll ", "selectors ")+number(),
		"hover "+number(), "hover-click "+number()+" "+number(),
		"drag "+number()+w.oneOf(" before ", " on ", " after ")+number(), fmt.Sprintf("drag %s by %d %d", number(), w.IntN(400)-200, w.IntN(400)-200),
		"type "+number()+" "+text, "type "+number()+" "+text, "upload "+number()+" "+strconv.Quote(w.file),
		w.oneOf("list all", "scroll down", "scroll up", "find tea", "match button", "press Escape", "press ArrowDown", "press ctrl+a"),
	)
}

// footprint is what dowser and the page hold after a garbage collection.
type footprint struct{ dowserKB, goroutines, pageKB, nodes, listeners int }

func measure(t *testing.T, browser *rod.Browser, s *session.Session) footprint {
	t.Helper()
	if len(s.Tabs()) != 1 {
		t.Fatalf("want one tab to measure, got %v", s.Tabs())
	}
	tab := browser.MustPages().First()
	for range 3 { // finalizers free what the next collection takes
		if err := (proto.HeapProfilerCollectGarbage{}).Call(tab); err != nil {
			t.Fatal(err)
		}
		runtime.GC()
	}
	heap, err := proto.RuntimeGetHeapUsage{}.Call(tab)
	if err != nil {
		t.Fatal(err)
	}
	dom, err := proto.MemoryGetDOMCounters{}.Call(tab)
	if err != nil {
		t.Fatal(err)
	}
	var own runtime.MemStats
	runtime.ReadMemStats(&own)
	return footprint{int(own.HeapAlloc >> 10), runtime.NumGoroutine(), int(heap.UsedSize) >> 10, dom.Nodes, dom.JsEventListeners}
}

// launchWatched starts a session whose browser also takes a second connection, for measuring.
func launchWatched(t *testing.T) (*session.Session, *rod.Browser) {
	t.Helper()
	wrapper, profile := filepath.Join(t.TempDir(), "browser"), t.TempDir()
	script := "#!/bin/sh\nexec " + strconv.Quote(sessiontest.Browser(t)) + ` "$@" --remote-debugging-port=0`
	if err := os.WriteFile(wrapper, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	s := sessiontest.Launch(t, session.Options{Browser: wrapper, Profile: profile, LoadTimeout: 3 * time.Second})
	port, err := os.ReadFile(filepath.Join(profile, "DevToolsActivePort"))
	if err != nil {
		t.Fatal(err)
	}
	return s, rod.New().NoDefaultDevice().ControlURL("ws://127.0.0.1:" + strings.Join(strings.Fields(string(port)), "")).MustConnect()
}

// soak is a run in progress.
type soak struct {
	visitor
	wanderer
	s        *session.Session
	outcomes map[string]int
	recent   []string
}

func (k *soak) step(line string) *actions.Result {
	k.recent = append(k.recent[max(0, len(k.recent)-12):], line)
	ctx, cancel := context.WithTimeout(impatiently(k.t.Context()), hangLimit)
	defer cancel()
	result := k.try(ctx, line)
	if k.IntN(10) == 0 {
		_, _ = k.s.Current().Reader.View(ctx) // as the page pane does; a blocked page has none
	}
	outcome := "ok"
	if !result.OK() {
		outcome = string(result.Error.Kind)
	}
	k.outcomes[outcome]++
	k.recent[len(k.recent)-1] += "  → " + outcome + " " + result.Page.Title
	if ctx.Err() != nil || outcome == string(page.BrowserError) || outcome == string(page.Crashed) {
		k.t.Errorf("%v (%v) after:\n%s", result.Error, ctx.Err(), strings.Join(k.recent, "\n"))
	}
	return result
}

// goHome leaves one tab, on a fresh copy of a page.
func (k *soak) goHome(path string) *page.Snapshot {
	k.step("tab new")
	for _, tab := range k.s.Tabs() {
		if !tab.Current {
			k.step("tab " + strconv.Itoa(tab.Number))
			k.step("tab close")
		}
	}
	return k.does("visit playground:" + path).Page
}

// TestSoak roams the site for the first half of its steps. For the second it
// stays in one document, where a leak in the page would not be swept away by a navigation.
func TestSoak(t *testing.T) {
	s, browser := launchWatched(t)
	k := &soak{visitor: visit(t, s, "/"), s: s, outcomes: map[string]int{}}
	k.wanderer = wanderer{Rand: rand.New(rand.NewPCG(*soakSeed, 0)), file: "playground.go"}
	const stretches = 8
	var footprints []footprint
	list := k.goHome("/shop")
	for stretch := range stretches {
		for range *soakSteps / stretches {
			list = k.step(k.next(list)).Page
		}
		switch {
		case stretch < stretches/2-1:
			list = k.goHome("/shop")
		case stretch == stretches/2-1:
			k.home = "/board"
			list = k.goHome(k.home)
		case !strings.HasSuffix(list.URL, k.home):
			t.Fatalf("the soak strayed to %s after:\n%s", list.URL, strings.Join(k.recent, "\n"))
		}
		footprints = append(footprints, measure(t, browser, s))
		t.Logf("after %4d steps: %+v", (stretch+1)*(*soakSteps/stretches), footprints[stretch])
	}
	for _, outcome := range slices.Sorted(maps.Keys(k.outcomes)) {
		t.Logf("%5d %s", k.outcomes[outcome], outcome)
	}
	flat := func(what string, early, late, slack int) {
		if late > early+early/4+slack {
			t.Errorf("%s grew from %d to %d", what, early, late)
		}
	}
	first, settled, last := footprints[0], footprints[stretches/2], footprints[stretches-1]
	flat("dowser's heap in KB", first.dowserKB, last.dowserKB, 2048)
	flat("goroutines", first.goroutines, last.goroutines, 10)
	flat("the page's heap in KB", settled.pageKB, last.pageKB, 512)
	flat("the page's nodes", settled.nodes, last.nodes, 50)
	flat("the page's listeners", settled.listeners, last.listeners, 10)
}
