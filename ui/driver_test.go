package ui

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	"github.com/adrg/xdg"
	"github.com/charmbracelet/x/ansi"

	"dowser/actions"
	"dowser/session/sessiontest"
)

// TestMain keeps the tests' journals out of the user's folder.
func TestMain(m *testing.M) {
	state, err := os.MkdirTemp("", "dowser-state-")
	if err != nil {
		panic(err)
	}
	xdg.StateHome = state
	code := sessiontest.Run(m)
	os.RemoveAll(state)
	os.Exit(code)
}

// driver stands in for Bubble Tea: it runs an app's commands, on a real browser, and feeds their messages back.
type driver struct {
	*app
	t    *testing.T
	msgs chan tea.Msg
	// sent holds the messages that were meant for Bubble Tea itself, such as tea.QuitMsg.
	sent string
}

func drive(t *testing.T, url string, options Options) *driver {
	t.Helper()
	x := actions.NewExecutor(sessiontest.Start(t), actions.Config{})
	options.Keys, options.Open = DefaultKeys(), new(actions.VisitStep(url))
	options.Start = func(context.Context) (*actions.Executor, error) { return x, nil }
	d := &driver{app: newApp(t.Context(), options), t: t, msgs: make(chan tea.Msg)}
	d.post = func(f func()) { d.send(callback(f)) }
	d.update(tea.WindowSizeMsg{Width: 90, Height: 24})
	d.update(callback(d.launch))
	d.waitFor("the first page", func() bool { return d.browser != nil && d.jobs.job == nil })
	t.Cleanup(d.browser.close)
	return d
}

func (d *driver) send(msg tea.Msg) {
	select {
	case d.msgs <- msg:
	case <-d.ctx.Done():
	}
}

func (d *driver) start(cmd tea.Cmd) {
	if cmd != nil {
		go func() { d.send(cmd()) }()
	}
}

func (d *driver) update(msg tea.Msg) {
	switch msg := msg.(type) {
	case nil:
	case tea.BatchMsg:
		for _, cmd := range msg {
			d.start(cmd)
		}
	case callback, tea.KeyPressMsg, tea.WindowSizeMsg:
		_, cmd := d.Update(msg)
		d.start(cmd)
	default:
		d.sent += fmt.Sprintf(" %T %[1]v", msg)
	}
}

func (d *driver) waitFor(what any, done func() bool) {
	d.t.Helper()
	for deadline := time.After(30 * time.Second); !done(); {
		select {
		case msg := <-d.msgs:
			d.update(msg)
		case <-deadline:
			d.t.Fatalf("still waiting for %q:\n%s\n%s", what, ansi.Strip(d.View().Content), d.sent)
		}
	}
}

// shows reports whether every text is on the screen, or for one that starts with "not ", absent.
func (d *driver) shows(texts ...string) bool {
	screen := screenText(d.app) + d.sent
	for _, text := range texts {
		if text, absent := strings.CutPrefix(text, "not "); strings.Contains(screen, text) == absent {
			return false
		}
	}
	return true
}

func (d *driver) sees(texts ...string) {
	d.t.Helper()
	d.waitFor(texts, func() bool { return d.shows(texts...) })
}

// press sends a key by its name, as someone who has read the screen, and waits for any job that it starts.
func (d *driver) press(name string) {
	d.t.Helper()
	named := map[string]rune{
		"enter": tea.KeyEnter, "esc": tea.KeyEscape, "tab": tea.KeyTab, "space": tea.KeySpace, "backspace": tea.KeyBackspace,
		"up": tea.KeyUp, "down": tea.KeyDown, "home": tea.KeyHome, "end": tea.KeyEnd, "pgup": tea.KeyPgUp, "pgdown": tea.KeyPgDown,
	}
	var key tea.KeyPressMsg
	if letter, chord := strings.CutPrefix(name, "ctrl+"); chord {
		key = tea.KeyPressMsg{Code: rune(letter[0]), Mod: tea.ModCtrl}
	} else if key.Code = named[name]; key.Code == 0 {
		key.Code, _ = utf8.DecodeRuneInString(name)
		key.Text = name
	}
	if dialog := shownDialog(d.app); dialog != nil {
		dialog.shown = time.Time{}
	}
	d.input.ignoreUntil = time.Time{}
	d.update(key)
	d.waitFor("the job to end", func() bool { return d.jobs.job == nil })
}

// types presses each character, with \r for enter.
func (d *driver) types(text string) {
	d.t.Helper()
	for _, char := range text {
		d.press(strings.Replace(string(char), "\r", "enter", 1))
	}
}
