package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"charm.land/cvt"
	"github.com/creack/pty"
)

// clearLine is ctrl+u, which empties a prompt.
const clearLine = "\x15"

// tuiTool is the TUI in a pseudo-terminal, and an emulator of its screen.
type tuiTool struct {
	cmd      *exec.Cmd
	terminal *os.File
	// frames holds the latest screen that has not been looked at.
	frames chan frame
	shown  frame
}

// frame is the screen's text, and when the bytes that made it arrived.
type frame struct {
	text string
	at   time.Time
}

func (b *bench) startTUI(ctx context.Context) (tool, error) { return b.openTUI(ctx, "about:blank") }

func (b *bench) openTUI(ctx context.Context, args ...string) (*tuiTool, error) {
	const cols, rows = 160, 45
	cmd := b.command(ctx, b.dowser, args...)
	cmd.Env = append(cmd.Env, "TERM=xterm-256color", "COLORTERM=truecolor", "NO_COLOR=")
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: cols, Rows: rows})
	if err != nil {
		return nil, err
	}
	t := &tuiTool{cmd: cmd, terminal: terminal, frames: make(chan frame, 1)}
	go t.watch(cvt.NewEmulator(cols, rows))
	// Until the first frame, the terminal itself would edit what is typed.
	if err := t.awaitText("Elements"); err != nil {
		t.close()
		return nil, err
	}
	return t, nil
}

func (t *tuiTool) watch(screen *cvt.Emulator) {
	defer close(t.frames)
	go func() { _, _ = io.Copy(t.terminal, screen) }() // the terminal's answers to queries
	output := make([]byte, 1<<18)
	for {
		n, err := t.terminal.Read(output)
		if err != nil {
			return
		}
		at := time.Now()
		_, _ = screen.Write(output[:n]) // it fails only once closed
		select {
		case <-t.frames:
		default:
		}
		t.frames <- frame{screen.String(), at}
	}
}

// await waits for a screen that passes a test.
func (t *tuiTool) await(test func(screen string) bool) error {
	limit := time.After(answerTimeout)
	for !test(t.shown.text) {
		select {
		case next, open := <-t.frames:
			if !open {
				return fmt.Errorf("the TUI ended:\n%s", t.shown.text)
			}
			t.shown = next
		case <-limit:
			return fmt.Errorf("the screen stayed:\n%s", t.shown.text)
		}
	}
	return nil
}

func (t *tuiTool) awaitText(text string) error {
	return t.await(func(screen string) bool { return strings.Contains(screen, text) })
}

// press types keys, and returns the time until the screen matches a pattern.
func (t *tuiTool) press(keys, pattern string) (time.Duration, error) {
	wanted := regexp.MustCompile(pattern)
	began := time.Now()
	if _, err := t.terminal.WriteString(keys); err != nil {
		return 0, err
	}
	err := t.await(func(screen string) bool { return t.shown.at.After(began) && wanted.MatchString(screen) })
	return t.shown.at.Sub(began), err
}

// prepare types keys that only lead up to the timed one, and lets the TUI come to rest.
func (t *tuiTool) prepare(keys ...string) error {
	for _, each := range keys {
		if _, err := t.terminal.WriteString(each); err != nil {
			return err
		}
		time.Sleep(150 * time.Millisecond)
	}
	return nil
}

// list is the rows on the screen.
func (t *tuiTool) list() listing {
	row := regexp.MustCompile(`(?P<ref>\d+) (?:button|textbox) +(?P<name>\w+(?: \w+)*)`)
	return listing{text: t.shown.text, row: row, excerpt: true}
}

// awaitRows waits until some controls are on the screen. The last step's time
// was taken from the first bytes of a frame, when it may have been half drawn.
func (t *tuiTool) awaitRows(controls ...control) error {
	return t.await(func(string) bool {
		return !slices.ContainsFunc(controls, func(c control) bool { return c.name != "" && t.list().ref(c) == "unlisted" })
	})
}

func (t *tuiTool) do(m move, _ listing) (listing, time.Duration, error) {
	err := t.awaitRows(m.target, m.onto)
	if err != nil {
		return listing{}, 0, err
	}
	key, last := "\r", t.list()
	switch m.verb {
	case "visit":
		_, err = t.terminal.WriteString("o" + clearLine + m.text)
		if err == nil {
			_, query, _ := strings.Cut(m.text, "?")
			err = t.awaitText(query)
		}
	case "hover":
		key, err = "h", t.prepare(last.ref(m.target))
	case "type":
		err = t.prepare(last.ref(m.target)+"i", clearLine+m.text)
	case "drag":
		err = t.prepare(last.ref(m.target)+"d", last.ref(m.onto))
	default:
		err = t.prepare(last.ref(m.target))
	}
	if err != nil {
		return listing{}, 0, err
	}
	took, err := t.press(key, `button +`+regexp.QuoteMeta(m.tally))
	if err == nil {
		// A large page's panel shows while the rest of it is still loading.
		first := t.shown.at
		err = t.await(func(screen string) bool { return rowsIn(screen) >= m.controls })
		took += t.shown.at.Sub(first)
	}
	return t.list(), took, err
}

// rowsIn reads the length of the list from its title.
func rowsIn(screen string) (rows int) {
	_, title, _ := strings.Cut(screen, "Elements ")
	_, _ = fmt.Sscan(title, &rows) // a screen with no list has none
	return rows
}

func (t *tuiTool) close() {
	stop(t.cmd)
	t.terminal.Close()
}
