package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"dowser/session/sessiontest"
)

const threeButtons = `<body onclick="log(event.target.textContent)"><button>A</button><button>B</button><button>C</button>`

const coveredPage = threeButtons + `<div id=promo style="position: fixed; inset: 0 auto auto 0; width: 36px; height: 40px"></div>`

// onPoke is a script that runs when the test pokes the site, outside any step.
func onPoke(script string) string {
	return `<script>new EventSource('/poke').onmessage = e => { e.target.close(); ` + script + ` }</script>`
}

// wrapBrowser makes a browser that runs a line of shell first.
func wrapBrowser(t *testing.T, first string) setting {
	t.Helper()
	path := filepath.Join(t.TempDir(), "browser")
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+first+"\nexec '"+sessiontest.Browser(t)+"' \"$@\"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	return flags("--browser", path)
}

func TestTUIKeysTypedFastAllCountInOrder(t *testing.T) {
	t.Parallel()
	u, site := browse(t, threeButtons)
	u.types("2c0cjc/c" + enter + enter + "q").endsWith(0)
	site.Expect(t, "C", "A", "B", "C")
}

func TestTUIKeysTypedBeforeTheBrowserIsUpWaitForIt(t *testing.T) {
	t.Parallel()
	site, gate := sessiontest.Serve(t, threeButtons), filepath.Join(t.TempDir(), "gate")
	u := launch(t, wrapBrowser(t, "until [ -e "+gate+" ]; do sleep 0.05; done"), flags(site.URL)).sees("Starting the browser", "Elements")
	u.types("jjc").sees("3 keys wait")
	if err := os.WriteFile(gate, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	site.Expect(t, "B")
}

func TestTUIPastedTextIsNeverRunAsKeys(t *testing.T) {
	t.Parallel()
	u, site := browse(t, threeButtons)
	u.types(paste("1c\rq")).sees("Pasted text is not run as keys")
	u.types("2c")
	site.Expect(t, "C")
}

func TestTUIASecondEnterDoesNotRemoveTheNextRow(t *testing.T) {
	t.Parallel()
	u, site := browse(t, `<ul onclick="log(event.target.parentNode.firstChild.data); event.target.parentNode.remove()">
		<li>Teapot<button>Remove</button><li>Mug<button>Remove</button><li>Jug<button>Remove</button></ul>`)
	u.types("0"+enter+enter).sees("Nothing is selected", "0 button Remove · Mug", "not ▸")
	u.types("1c")
	site.Expect(t, "Teapot", "Jug")
}

func TestTUIFollowsThePageAndTheCursorItsElement(t *testing.T) {
	t.Parallel()
	u, site := browse(t, threeButtons+onPoke(`document.body.insertAdjacentHTML('afterbegin', '<button>Advert</button>')`))
	u.types("j").sees("▸ 1 button B")
	site.Poke()
	u.sees("+ 0 button Advert", "▸ 2 button B").types(enter)
	site.Expect(t, "B")
}

func TestTUITellsOfLateTextAndOfChangesOutOfSight(t *testing.T) {
	t.Parallel()
	u, site := browse(t, strings.Repeat("<a href=#>More</a> ", 40)+onPoke(`document.body.insertAdjacentHTML('beforeend', '<p>Sold out</p><button>OK</button>')`))
	site.Poke()
	u.sees("The page added: Sold out", "1 change out of sight")
	u.types(".").sees("▸+ 40 button OK", "not out of sight")
}

func TestTUIShowsWhatItWaitsForAndEscapeDropsTheKeysAfter(t *testing.T) {
	t.Parallel()
	u, site := browse(t, coveredPage, flags("--timeout", "1h"))
	u.types("0c1c").sees(`Waiting: [0] button "A" is covered by div#promo`, "2 keys wait")
	u.types(esc).sees("✗", "cancelled")
	u.types("2c")
	site.Expect(t, "C")
}

func TestTUIAFailureDropsTheKeysAfter(t *testing.T) {
	t.Parallel()
	u, site := browse(t, coveredPage, flags("--timeout", "300ms"))
	u.types("0c1c").sees("intercepted:", "2 keys typed ahead dropped")
	u.types("7c").sees("There is no element 7")
	u.types("2c")
	site.Expect(t, "C")
}

func TestTUIStopsAnEndlessLoop(t *testing.T) {
	t.Parallel()
	u, site := browse(t, threeButtons+onPoke(`log('looping'); for (;;);`))
	site.Poke()
	site.Expect(t, "looping")
	u.types(":wait #never" + enter).sees("The page cannot be read: unresponsive")
	u.types("x").sees("1 button B")
	u.types("1c")
	site.Expect(t, "B")
}

func TestTUIRelaunchesAKilledBrowser(t *testing.T) {
	t.Parallel()
	pidFile := filepath.Join(t.TempDir(), "pid")
	u, site := browse(t, threeButtons, wrapBrowser(t, "echo $$ > "+pidFile))
	kill, _ := command(t, "sh", "-c", `kill -9 "$(cat "$0")"`, pidFile)
	if err := kill.Run(); err != nil {
		t.Fatal(err)
	}
	u.sees("The page cannot be read: crashed", "relaunch")
	u.types("r").sees("1 button B", "✓")
	u.types("1c")
	site.Expect(t, "B")
	u.types("q").endsWith(0)
}

func TestTUILeavesNothingBehindWhenInterrupted(t *testing.T) {
	t.Parallel()
	for name, signal := range map[string]os.Signal{"ctrl+c": nil, "SIGTERM": syscall.SIGTERM, "SIGHUP": syscall.SIGHUP} {
		t.Run(name, func(t *testing.T) {
			u, _ := browse(t, coveredPage, flags("--timeout", "1h"))
			if u.types("0c").sees("Waiting"); signal == nil {
				u.types(ctrlC)
			} else if err := u.Process.Signal(signal); err != nil {
				t.Fatal(err)
			}
			u.endsWith(130)
		})
	}
}

func TestTUISaysWhyItCannotStart(t *testing.T) {
	t.Parallel()
	gate := filepath.Join(t.TempDir(), "gate")
	u := launch(t, wrapBrowser(t, "until [ -e "+gate+" ]; do sleep 0.05; done; echo no display >&2; exit 1"))
	u.sees("Starting the browser").types("b").sees("1 key waits")
	if err := os.WriteFile(gate, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	u.endsWith(2)
	u.sees("dowser:", "no display", "not panic")
}

func TestTUIShowsAPagesEscapeSequencesAsText(t *testing.T) {
	t.Parallel()
	u, _ := browse(t, `<button>x</button><script>
		document.title = document.querySelector('button').ariaLabel = 'a\x1b]52;c;aGk=\x07\u202eb' + 'long'.repeat(250000)</script>`)
	u.sees("0 button a", "]52;c;")
	if output := u.output(); strings.Contains(output, "\x1b]52") || strings.Contains(output, "\u202e") {
		t.Error("the page's control characters reached the terminal")
	}
}

func TestTUITakesItsKeysFromTheConfig(t *testing.T) {
	t.Parallel()
	config := filepath.Join(t.TempDir(), "keys.yaml")
	if err := os.WriteFile(config, []byte("keys:\n  click: u\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	u, site := browse(t, threeButtons, flags("--config", config))
	u.sees("u click").types("0c1u")
	site.Expect(t, "B")
	u.types("?").sees("Help", "u click click;")
}

func TestTUITextMeantForAFieldIsNotRunAsKeys(t *testing.T) {
	t.Parallel()
	u, site := browse(t, threeButtons)
	u.types("0icq").sees("takes no text", "2 keys typed ahead dropped")
	u.types(esc + "1c")
	site.Expect(t, "B")
}

func TestTUIBringsADialogWithoutARoleThroughTheFilter(t *testing.T) {
	t.Parallel()
	u, _ := browse(t, `<button onclick="sheet.hidden = false">Open</button><button>Other</button>
		<div id=sheet hidden style="position: fixed; inset: 0; background: white"><button>Agree</button></div>`)
	u.types("/open"+enter+enter).sees("+ 2 button Agree", "not Other")
}

func TestTUIKeepsUpWithAPageThatChangesEveryFrame(t *testing.T) {
	t.Parallel()
	u, site := browse(t, threeButtons+`<button id=clock>0</button>
		<script>(function tick() { clock.textContent++; requestAnimationFrame(tick) })()</script>`)
	u.resize(160, 45).sees("~ 3 button", "╭ Page", "not The page added").types("1c2c")
	site.Expect(t, "B", "C")
}

func TestTUIShowsAnErrorStatusAndAFailedLoad(t *testing.T) {
	t.Parallel()
	u, site := browse(t, threeButtons)
	u.types("o" + site.URL + "missing" + enter).sees("HTTP 404")
	address := "127.0.0.1:" + freePort(t)
	u.types("o" + address + enter).sees("navigation_failed")
	u.types("o"+site.URL+"hang"+enter).sees("Loading ", "esc cancel")
	u.types(esc).sees("cancelled")
	u.types("o"+site.URL+enter).sees("1 button B", "✓")
	u.types("o" + up + up + up).sees("Open " + address)
}
