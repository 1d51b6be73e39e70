package ui

import (
	"fmt"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"dowser/actions"
	"dowser/session/page"
	"dowser/session/sessiontest"
	"dowser/ui/draw"
	"dowser/ui/list"
)

// Whole stories are told to the built binary in ui/dev/e2e, and commands_test.go presses each key. These
// tests give the app lists and keys directly, and run none of its commands.

func button(node int32, label string) page.Element {
	name, context, _ := strings.Cut(label, " · ")
	return page.Element{Ref: page.Ref{Doc: 1, Node: node}, Role: "button", Name: name, Context: context}
}

func snapshot(elements ...page.Element) *page.Snapshot {
	for i := range elements {
		elements[i].Index = i
	}
	return &page.Snapshot{Tab: 1, URL: "http://shop.test/", Elements: elements, Controls: len(elements)}
}

func shownDialog(a *app) *dialog { return a.layers.find[*dialog]() }

func testBrowser(tb testing.TB) *browser {
	tb.Helper()
	x := actions.NewExecutor(sessiontest.Start(tb), actions.Config{})
	return &browser{Executor: x, user: x.User()}
}

func appShowing(tb testing.TB, b *browser, screen draw.Size, snap *page.Snapshot) *app {
	tb.Helper()
	a := newApp(tb.Context(), Options{Keys: DefaultKeys()})
	a.browser, a.screen, snap.Seq = b, screen, 1
	a.theme = draw.NewTheme(draw.Terminal{Profile: colorprofile.TrueColor, Answered: true, Dark: true})
	a.Update(callback(func() {
		a.show(reading{page: snap, tabs: []page.Tab{{Number: 1, Current: true}, {Number: 2, Title: snap.Title}}})
	}))
	return a
}

func press(a *app, keys string) {
	for _, key := range keys {
		switch key {
		case '\r', '\t', '\x1b', '\x7f':
			a.Update(tea.KeyPressMsg{Code: key})
		default:
			a.Update(tea.KeyPressMsg{Code: key, Text: string(key)})
		}
	}
}

func screenText(a *app) string {
	return strings.Join(strings.Fields(ansi.Strip(a.View().Content)), " ")
}

func wantOnScreen(t *testing.T, a *app, want string) {
	t.Helper()
	if !strings.Contains(screenText(a), want) {
		t.Errorf("%q is not on the screen:\n%s", want, ansi.Strip(a.View().Content))
	}
}

func TestAJustRenumberedNumberTakesASecondPress(t *testing.T) {
	a := appShowing(t, testBrowser(t), draw.Size{W: 80, H: 24}, snapshot(button(1, "Save")))
	next := snapshot(button(2, "Delete"), button(1, "Save"))
	next.Seq = 2
	a.elements.Show(next, list.Cause{}, time.Now().Add(time.Hour)) // however slow the machine
	if press(a, "0c"); a.jobs.job != nil {
		t.Fatal("the first press acted")
	}
	wantOnScreen(t, a, `renumbered: [0] button "Save" is now [0] button "Delete"`)
	a.input.ignoreUntil = time.Time{}
	if press(a, "c"); a.jobs.job == nil || a.jobs.job.label != `click [0] button "Delete"` {
		t.Errorf("the second press did not click: %v", a.jobs.job)
	}
}

func TestAStepIsRefusedIfItsNumberChangedHandsWhileItWasTyped(t *testing.T) {
	a := appShowing(t, testBrowser(t), draw.Size{W: 80, H: 24}, snapshot(button(1, "Save")))
	press(a, ":click 0")
	next := snapshot(button(2, "Delete"), button(1, "Save"))
	next.Seq = 2
	a.show(reading{page: next})
	if press(a, "\r"); a.jobs.job != nil {
		t.Error("the step ran")
	}
	wantOnScreen(t, a, "The page renumbered while you typed")
}

func asking(kind string) *page.Snapshot {
	snap := snapshot()
	snap.Dialog, snap.Blocked = &page.Dialog{Type: kind, Message: "Delete all?"}, page.Errorf(page.DialogOpen, "a dialog is open")
	return snap
}

func TestAKeyDoesNotAnswerADialogThatThePageHasJustOpened(t *testing.T) {
	a := appShowing(t, testBrowser(t), draw.Size{W: 80, H: 24}, asking("confirm"))
	shownDialog(a).shown = time.Now().Add(time.Hour)
	if press(a, "y"); a.jobs.job != nil {
		t.Error("the dialog was answered")
	}
	wantOnScreen(t, a, "Delete all?")
}

func TestTextDoesNotAnswerADialogThatOpenedUnseen(t *testing.T) {
	a := appShowing(t, testBrowser(t), draw.Size{W: 80, H: 24}, asking("confirm"))
	now := shownDialog(a).shown.Add(time.Hour)
	for _, key := range "/any" {
		now = now.Add(reactionTime / 2)
		a.input.receive(tea.KeyPressMsg{Code: key, Text: string(key)}, now)
		a.input.drain()
	}
	if a.jobs.job != nil {
		t.Errorf("%s ran", a.jobs.job.label)
	}
}

func TestAnAnswerIsNotRunAsKeysOnceItsDialogHasClosed(t *testing.T) {
	a := appShowing(t, testBrowser(t), draw.Size{W: 80, H: 24}, asking("prompt"))
	next := snapshot(button(1, "Delete"))
	next.Seq = 2
	closed := time.Now()
	a.Update(callback(func() { a.show(reading{page: next}) }))
	for _, key := range "jc" {
		a.input.receive(tea.KeyPressMsg{Code: key, Text: string(key)}, closed)
	}
	if a.input.drain(); a.jobs.job != nil {
		t.Errorf("%s ran", a.jobs.job.label)
	}
}

func TestEscapeAndAKeyTypedFastAreTwoKeys(t *testing.T) {
	a := appShowing(t, testBrowser(t), draw.Size{W: 80, H: 24}, snapshot(button(1, "Save"), button(2, "Pay")))
	press(a, "/save")
	a.Update(tea.KeyPressMsg{Code: '1', Mod: tea.ModAlt})
	wantOnScreen(t, a, "0 button Save │ │ ▸ 1 button Pay")
}

func TestAListThatIsOutOfDateIsDropped(t *testing.T) {
	a := appShowing(t, testBrowser(t), draw.Size{W: 80, H: 24}, snapshot(button(1, "Save")))
	a.show(reading{page: snapshot(button(2, "Older"))})
	wantOnScreen(t, a, "0 button Save")
}

func TestALimitIsStatedOnTheScreen(t *testing.T) {
	snap := snapshot(button(1, "Save"))
	snap.Limit = "only the first 100 frames are listed"
	wantOnScreen(t, appShowing(t, testBrowser(t), draw.Size{W: 80, H: 24}, snap), snap.Limit)
}

func TestEveryFrameFillsTheScreenExactly(t *testing.T) {
	b := testBrowser(t)
	text := rapid.StringOfN(rapid.RuneFrom([]rune("ab 日本é\u0301👍\x1b\n")), 0, 90, -1)
	rapid.Check(t, func(r *rapid.T) {
		var rows []page.Element
		for i, name := range rapid.SliceOfN(text, 0, 12).Draw(r, "names") {
			e := button(int32(i+1), name)
			e.States, e.Value = page.States(rapid.Uint16().Draw(r, "states")), text.Draw(r, "value")
			rows = append(rows, e)
		}
		snap := snapshot(rows...)
		snap.Title, snap.Limit = text.Draw(r, "title"), text.Draw(r, "limit")
		screen := draw.Size{W: rapid.IntRange(leastWidth, 200).Draw(r, "width"), H: rapid.IntRange(leastHeight, 60).Draw(r, "height")}
		a := appShowing(t, b, screen, snap)
		for _, key := range rapid.StringOfN(rapid.RuneFrom([]rune("jkG19/:?lstvpod日\t\r\x1b")), 1, 12, -1).Draw(r, "keys") {
			press(a, string(key))
			lines := strings.Split(a.View().Content, "\n")
			if len(lines) != screen.H {
				r.Fatalf("%d lines:\n%s", len(lines), a.View().Content)
			}
			for _, l := range lines {
				if width := ansi.StringWidthWc(l); width != screen.W {
					r.Fatalf("a line of %d cells: %q", width, ansi.Strip(l))
				}
			}
		}
	})
}

// BenchmarkKeystroke times a key from its message to its frame, at 20,000 rows.
func BenchmarkKeystroke(b *testing.B) {
	rows := make([]page.Element, 20000)
	for i := range rows {
		rows[i] = button(int32(i+1), fmt.Sprintf("Remove · Product number %d of the catalogue", i))
	}
	browser := testBrowser(b)
	for _, c := range []struct {
		name, first, keys string
		newList           bool
	}{
		{"cursor", "G", "kj", false},
		{"number", "1999", "9\x7f", false},
		{"filter", "/catalogue 1", "2\x7f", false},
		{"filter on a new list", "/catalogue 1", "2\x7f", true},
	} {
		b.Run(c.name, func(b *testing.B) {
			a := appShowing(b, browser, draw.Size{W: 160, H: 45}, snapshot(rows...))
			press(a, c.first)
			for i := 0; b.Loop(); i++ {
				if c.newList {
					b.StopTimer()
					a.elements.SetFilter("")
					a.elements.Show(snapshot(rows...), list.Cause{}, time.Now())
					b.StartTimer()
				}
				press(a, c.keys[i%2:][:1])
				a.View()
			}
		})
	}
}
