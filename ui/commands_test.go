package ui

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"dowser/actions"
	"dowser/keymap"
	"dowser/session/page"
	"dowser/session/sessiontest"
)

// keysPage tells in its title, which the header shows, what it has received.
var keysPage = `<body style="height: 9000px"><script>
	const say = text => document.title = text
	for (const type of ['click', 'dblclick', 'contextmenu', 'keydown', 'input'])
		addEventListener(type, e => e.target.id && say(type + ' ' + (e.key ?? e.target.id)))
	onscroll = () => say(scrollY > 3000 ? 'far down' : scrollY ? 'scrolled' : 'at the top')
	onpointerdown = e => window.from = e
	onpointerup = e => window.from.target.id == 'knob' && setTimeout(say, 0, e.target.id != 'rail' ? 'by ' + (e.x - from.x) : e.offsetY < 20 ? 'upper' : e.offsetY > 60 ? 'lower' : 'middle')
	sessionStorage.loads = +(sessionStorage.loads ?? 0) + 1
	say('load ' + sessionStorage.loads)
	</script><style>li a { display: none } li:hover a { display: inline }</style>
	<button id=save data-testid=save>Save</button>
	<button onclick="say('answer ' + confirm('Sure?'))">Ask</button>
	<input id=name aria-label=Name>
	<button id=knob>Knob</button><p><button id=rail style="height: 80px">Rail</button></p>
	<li><button>Menu</button><a id=tea href=javascript:;>Tea</a></li>
	<p style="position: relative"><button id=under>Under</button><span id=cover style="position: absolute; inset: 0"></span></p>
	<div style="margin-top: 6000px">` + numbered(`<p><button>Row %d</button></p>`, 60) + `</div>`

func numbered(format string, n int) (all string) {
	for i := range n {
		all += fmt.Sprintf(format, i)
	}
	return all
}

// keyTest presses each key of a command, in each of its places, on keysPage.
type keyTest struct {
	command keymap.Command
	// in narrows the places that it is tried in.
	in keymap.Scope
	// before is typed before going to the place, and then after that. URL stands for the page's.
	before, then string
	// want is what the screen shows after the key and did not show before it, with | between the parts.
	want string
	// A test can have a script to play, or an agent whose click on Save is held.
	plays, agent bool
}

const twoMoreTabs = ":tab new\roURL?second\r:tab new\roURL?third\r]"

var keyTests = []keyTest{
	{command: "click", want: "click save"},
	{command: "click", before: "3d4", want: "middle|Dragged"},
	{command: "click", before: "5H", want: "click tea|not Hovering"},
	{command: "click", before: "s#rail\r", want: "click rail|Selector lab"},
	{command: "hover", before: "5", want: "+ 6 link Tea|not Hovering"},
	{command: "hover-click", before: "5", want: "▸+ 6 link Tea|choose what to click"},
	{command: "hover-click", before: "3d4", want: `Choose where to drop [3] button "Knob"`},
	{command: "drag", before: "3", want: `Dragging [3] button "Knob"|with text`},
	{command: "drag", before: "3d4", want: "middle|Dragged"},
	{command: "drag", before: "3d", want: "Choose where to drop"},
	{command: "drop-before", before: "3d4", want: "upper"},
	{command: "drop-before", want: "Nothing is being dragged"},
	{command: "drop-after", before: "3d4", want: "lower"},
	{command: "drop-by", before: "3d", want: "Drag by pixels"},
	{command: "type", before: "2", want: `[2] textbox "Name" =`},
	{command: "press", want: "Press a key or a chord"},
	{command: "double-click", want: "dblclick save"},
	{command: "right-click", want: "contextmenu save"},
	{command: "force-click", before: "6", want: "click cover"},
	{command: "step", want: ": a step or a tool call"},

	{command: "down", in: inList, want: "▸ 1 button Ask"},
	{command: "down", in: inList, before: "sbutton\r", want: "▸ 1 button Ask|Selector lab"},
	{command: "down", in: inReader, want: "not Save"},
	{command: "up", in: inList, before: "2", want: "▸ 1 button Ask"},
	{command: "up", in: inReader, then: "j", want: "Save"},
	{command: "top", in: inList, before: "50", want: "▸ 0 button Save"},
	{command: "top", in: inReader, then: "G", want: "Save"},
	{command: "bottom", in: inList, want: "▸ 66 button Row 59"},
	{command: "bottom", in: inReader, want: "Row 59"},
	{command: "page-down", in: inList, want: "▸ 17 button"},
	{command: "page-down", in: inReader, want: "Row 25|not Row 59"},
	{command: "page-up", in: inList, before: "50", want: "▸ 33 button"},
	{command: "page-up", in: inReader, then: "G", want: "Row 30|not Row 59"},
	{command: "next-change", before: "5h", want: "▸+ 6 link Tea"},
	{command: "filter", want: "/ words to look for"},
	{command: "filter", in: inList, before: "s#rail\r", want: "/ words to look for|not Selector lab"},
	{command: "everything", want: "with text"},

	{command: "open", want: "Open a URL"},
	{command: "back", before: "oURL?second\r", want: "not ?second"},
	{command: "forward", before: "oURL?second\rb", want: "?second"},
	{command: "reload", in: inPanes, want: "load 2"},
	{command: "reload", in: inDialog, want: "dialog_open|answer it with the y key or the n key"},
	{command: "stop", want: "Stopped"},
	{command: "scroll-down", want: "scrolled"},
	{command: "scroll-up", before: "J", want: "at the top"},
	{command: "scroll-to", before: "50", want: "far down"},
	{command: "next-tab", before: twoMoreTabs, want: "?second ●"},
	{command: "next-tab", in: inList, want: "There is no other tab"},
	{command: "previous-tab", before: twoMoreTabs, want: "?third ●"},
	{command: "new-tab", want: "about:blank"},
	{command: "close-tab", before: ":tab new\roURL?second\r", want: "Closed|not ?second"},

	{command: "lab", want: "Selector lab|Selector type or paste one"},
	{command: "copy", want: "setClipboardMsg getByTestId('save')"},
	{command: "copy-other", want: "Copy choose a selector|getByRole("},
	{command: "text", in: inList, want: "Page text|Row 1"},
	{command: "text", in: inReader, want: "not Page text"},
	{command: "log", want: "╭ Log|✓ Visited"},
	{command: "expand", then: "l", want: "step visit"},
	{command: "picture", want: "╭ Page|not Elements"},
	{command: "panes", want: "╭ Element 0|listed: button tag"},

	{command: "note", want: "Note what you see"},
	{command: "bug", want: "Bug what you see"},
	{command: "expect", want: `[0] button "Save" is visible`},
	{command: "save-script", want: "Save the script as"},
	{command: "report", want: "Write the report to"},

	{command: "pause-agent", agent: true, want: "not The agent is paused|agent: browser_click"},
	{command: "pause-agent", in: inList, want: "No agent can join"},
	{command: "allow-call", agent: true, want: "Its next call will wait|agent: browser_click|not refused"},
	{command: "refuse-call", agent: true, want: "Its next call will wait|refused this call"},

	{command: "play-step", plays: true, want: "step 3 of 4"},
	{command: "play-step", in: inList, want: "No script is loaded"},
	{command: "play-auto", plays: true, want: "step 3 of 4|break off"},
	{command: "play-skip", plays: true, want: "step 3 of 4"},
	{command: "play-restart", in: inPanes, plays: true, before: "-", want: "step 2 of 4|load 2"},
	{command: "play-restart", in: inDialog, plays: true, want: "step 1 of 4|again visit"},

	{command: "submit", in: inPrompt, then: "click 0", want: "click save"},
	{command: "submit", in: inDialog, want: "answer true"},
	{command: "complete", then: "dou", want: ": double-click"},
	{command: "next-choice", then: "dou", want: ": double-click"},
	{command: "previous-choice", before: ":hover 1\r", want: ": hover 1"},
	{command: "accept", want: "answer true"},
	{command: "dismiss", want: "answer false"},

	{command: "help", want: "╭ Help|Type a number, then a key"},
	{command: "cancel", in: inList, before: "/save\r", want: "not /save"},
	{command: "cancel", in: inList, before: "/save\r1", want: "not Number 1|/save"},
	{command: "cancel", in: inList, before: "3d", want: "Cancelled|not Dragging"},
	{command: "cancel", in: inList, before: "5H", want: "Cancelled|not Hovering"},
	{command: "cancel", in: inList, before: "3ds#rail\r", want: "not Selector lab|▸ 4 button Rail|Dragging"},
	{command: "cancel", in: inList, before: "v", want: "Elements"},
	{command: "cancel", in: inList, plays: true, before: "=", want: "not break off"},
	{command: "cancel", in: inReader, want: "not Page text"},
	{command: "cancel", in: inReader, then: "/save\r", want: "not /save|Page text"},
	{command: "cancel", in: inPrompt, want: "not a step or a tool call"},
	{command: "cancel", in: inDialog, want: "answer false"},
	{command: "suspend", want: "tea.SuspendMsg"},
	{command: "quit", want: "tea.QuitMsg"},
}

// places say how to get to each scope, and what shows that one is there.
var places = map[keymap.Scope]struct{ name, keys, shows string }{
	inList:   {"the list", "", ""},
	inReader: {"a reader", "t", "Row 1"},
	inPrompt: {"a prompt", ":", ""},
	inDialog: {"a dialog", "1c", "Sure?"},
}

func (k keyTest) covers(b keymap.Binding, place keymap.Scope) bool {
	return k.command == b.Command && b.Scope&place != 0 && (k.in == 0 || k.in&place != 0)
}

func TestEveryCommandHasAKeyTestInEachOfItsPlaces(t *testing.T) {
	for _, b := range DefaultKeys().Bindings {
		for place := keymap.Scope(1); place != 0; place <<= 1 {
			if b.Scope&place != 0 && !slices.ContainsFunc(keyTests, func(k keyTest) bool { return k.covers(b, place) }) {
				t.Errorf("no test presses %s in %s: add a row to keyTests", b.Command, places[place].name)
			}
		}
	}
}

func TestKeys(t *testing.T) {
	for _, b := range DefaultKeys().Bindings {
		for place := range places {
			for _, k := range keyTests {
				for _, key := range b.Keys {
					if k.covers(b, place) {
						t.Run(fmt.Sprintf("%s by %s in %s", b.Command, key, places[place].name), func(t *testing.T) { k.run(t, key, place) })
					}
				}
			}
		}
	}
}

func (k keyTest) run(t *testing.T, key string, place keymap.Scope) {
	t.Parallel()
	url := sessiontest.Serve(t, keysPage).URL
	var options Options
	if k.plays {
		steps, err := actions.ParseScript("", strings.NewReader("visit "+url+"\nlist\nlist\nlist"))
		if err != nil {
			t.Fatal(err)
		}
		options.Scripts = []Script{{Steps: steps}}
	}
	d := drive(t, url, options)
	if k.plays {
		d.options.Pace = time.Hour
		d.press("space")
	}
	d.types(strings.ReplaceAll(k.before, "URL", url) + places[place].keys)
	d.sees(places[place].shows)
	d.types(k.then)
	if k.agent {
		holdACall(d)
	}
	want := strings.Split(k.want, "|")
	if d.layers.scope() != place || d.shows(want...) {
		t.Fatalf("the test is not in %s, or %q holds before the key:\n%s", places[place].name, want, screenText(d.app))
	}
	d.press(key)
	d.sees(want...)
}

func holdACall(d *driver) {
	d.options.Agent = true
	d.agent.watch(d.browser)
	d.agent.togglePause()
	agent := d.browser.Agent(d.t.TempDir())
	agent.Shown(d.elements.Snapshot())
	call, err := actions.Parse("browser_click(element_index=0)")
	if err != nil {
		d.t.Fatal(err)
	}
	go agent.Do(d.ctx, call)
	d.sees("1 call waits")
}

func TestDigitsMakeANumberAndBackspaceTakesOneBack(t *testing.T) {
	t.Parallel()
	d := drive(t, sessiontest.Serve(t, keysPage).URL, Options{})
	for digit := range 10 {
		d.types(fmt.Sprint("1", digit))
		d.sees(fmt.Sprint("▸ 1", digit, " button"))
		d.press("backspace")
		d.sees("▸ 1 button", "Number 1 ")
		d.press("backspace")
		d.sees("not Number")
	}
}

func TestAdviceNamesTheKeyOfAStepThatHasOne(t *testing.T) {
	keys := newTable(&app{})
	err := page.Errorf(page.Intercepted, "it is covered").Advise("use %s", page.Step("click --force")).Or("%s", page.Step("tab N"))
	if got, want := keys.explain(err), "it is covered; use the ! key, or `tab N`"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheDefaultKeysKeepTheRulesForAConfig(t *testing.T) {
	config := "keys:\n"
	for _, b := range DefaultKeys().Bindings {
		config += fmt.Sprintf("  %s: [\"%s\"]\n", b.Command, strings.Join(b.Keys, `", "`))
	}
	path := filepath.Join(t.TempDir(), "config.yaml")
	if err := os.WriteFile(path, []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	loaded, err := LoadKeys(path)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := fmt.Sprint(loaded), fmt.Sprint(DefaultKeys()); got != want {
		t.Errorf("a key is not spelled as a terminal sends it:\n%s\n%s", got, want)
	}
}

// A command has no constant, so that a new one is one row. This does the compiler's part.
func TestEveryCommandThatTheCodeNamesIsInTheTable(t *testing.T) {
	naming := regexp.MustCompile(`\b(?:Key|is|way|ShowAs|AndAs)\(("[^"]+")|\b(?:Show|And)\(("[^)]*)`)
	commands := newTable(&app{}).commands
	files, _ := filepath.Glob("*.go")
	for _, file := range slices.DeleteFunc(files, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, call := range naming.FindAllStringSubmatch(string(source), -1) {
			for name := range strings.SplitSeq(call[1]+call[2], ", ") {
				if _, known := commands[keymap.Command(strings.Trim(name, `"`))]; !known {
					t.Errorf("%s names the command %s", file, name)
				}
			}
		}
	}
}

var update = flag.Bool("update", false, "rewrite the tables of docs/keys.md")

func TestKeyReferenceMatchesTheTable(t *testing.T) {
	const path, generated = "../docs/keys.md", "<!-- The rest is generated: go test ./ui -run Reference -update -->\n"
	have, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	prose, _, _ := strings.Cut(string(have), generated)
	want, section := prose+generated, ""
	for _, b := range DefaultKeys().Bindings {
		if b.Section != section {
			section = b.Section
			want += "\n## " + section + "\n\n| keys | command | does |\n| --- | --- | --- |\n"
		}
		want += fmt.Sprintf("| `%s` | `%s` | %s |\n", strings.Join(b.Keys, "`, `"), b.Command, b.Summary)
	}
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o600); err != nil {
			t.Fatal(err)
		}
	} else if string(have) != want {
		t.Errorf("%s is out of date: run go test ./ui -run Reference -update", path)
	}
}
