package record_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"dowser/actions"
	"dowser/actions/record"
	"dowser/session"
	"dowser/session/page"
	"dowser/session/playground"
	"dowser/session/sessiontest"
)

// recording is a user whose steps are being written to a script.
type recording struct {
	*fixture
	path string
	done func() error
}

func startRecording(f *fixture) *recording {
	f.t.Helper()
	r := &recording{fixture: f, path: filepath.Join(f.t.TempDir(), "recorded.dowser")}
	var err error
	if r.done, err = record.ToFile(f.x, r.path); err != nil {
		f.t.Fatal(err)
	}
	return r
}

// byNumber runs a step in which each %d is the number of the row with that label.
func (r *recording) byNumber(format string, labels ...string) {
	r.t.Helper()
	rows := r.ok("list all").Page.Elements
	numbers := make([]any, len(labels))
	for i, label := range labels {
		if numbers[i] = slices.IndexFunc(rows, func(e page.Element) bool { return strings.HasPrefix(e.Label(), label) }); numbers[i] == -1 {
			r.t.Fatalf("no row is %q in %v", label, rows)
		}
	}
	r.ok(fmt.Sprintf(format, numbers...))
}

func (r *recording) script() string {
	r.t.Helper()
	text, err := os.ReadFile(r.path)
	if err != nil || r.done() != nil {
		r.t.Fatalf("the recording is not whole (%v):\n%s", err, text)
	}
	return string(text)
}

// ownBrowser starts a browser that no other test has used, so its tabs count from 1.
func ownBrowser(t *testing.T, options session.Options, config actions.Config) *fixture {
	t.Helper()
	x := actions.NewExecutor(sessiontest.Launch(t, options), config)
	return &fixture{t: t, x: x, user: x.User()}
}

func (f *fixture) replay(script string) {
	f.t.Helper()
	steps, err := actions.ParseScript("recorded", strings.NewReader(script))
	if err != nil {
		f.t.Fatal(err)
	}
	for _, step := range steps {
		if result := f.user.Do(f.t.Context(), step); !result.OK() {
			f.t.Fatalf("line %d: %s\n%s", step.Line, result.Error.Message, script)
		}
	}
}

// ownPlayground serves a playground on a port of its own.
func ownPlayground(t *testing.T) actions.Config {
	t.Helper()
	server, err := playground.Serve()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	return actions.Config{Playground: func() (string, error) { return server.Origin, nil }}
}

func TestARecordingOfHoversDragsFramesDialogsAndTabsReplaysInAFreshBrowser(t *testing.T) {
	t.Parallel()
	r := startRecording(ownBrowser(t, session.Options{}, ownPlayground(t)))
	r.ok("visit playground:/shop")
	r.byNumber("hover %d", "Products")
	r.byNumber("hover %d", "Computers")
	r.byNumber("click %d", "Laptops")
	r.ok("expect url #laptops")
	r.ok("visit playground:/board")
	r.byNumber("drag %d on %d", "Order tea", "Done")
	r.ok(`expect text #status "Order tea to Done"`)
	r.byNumber("drag %d before %d", "Pour", "Boil")
	r.ok(`expect text #status "Pour, Boil"`)
	r.ok("visit playground:/frame")
	r.byNumber("type %d It drips", "Comment")
	r.byNumber("click %d", "Send review")
	r.ok(`expect text "The frame sent: Good, It drips"`)
	r.ok("visit playground:/dialogs")
	r.byNumber("click %d", "Prompt")
	r.ok("dialog accept Grace")
	r.byNumber("click %d", "Help in a new tab")
	r.byNumber("click %d", "Close help")
	r.ok(`expect text #status "Tea for Grace"`)
	script := r.script()
	wantParts(t, script, "visit playground:/shop\nhover getByRole('button', { name: 'Products'", "frameLocator(", "\ntab 2\n", "\ntab 1\n")
	ownBrowser(t, session.Options{}, ownPlayground(t)).replay(script)
}

func TestARecordingReplaysOnAnotherOriginAfterRowsAndClassesHaveChanged(t *testing.T) {
	t.Parallel()
	cart := func(class string, names ...string) string {
		html := "<ul>"
		for _, name := range names {
			html += fmt.Sprintf(`<li class="%s"><span>%s</span> <button class="%[1]s-b" id=":r%[3]d:" onclick="log('remove %[2]s')">Remove</button>
				<input class="%[1]s-i" onchange="log('%[2]s ' + value)"></li>`, class, name, len(html))
		}
		return html + "</ul>"
	}
	r := startRecording(blank(t, cart("css-1x9f2k", "Kettle", "Teapot", "Teapot lid"), actions.Config{}))
	r.ok("visit " + r.site.URL)
	r.ok("type 3 5")
	r.ok("click 2")
	r.site.Expect(t, "Teapot 5", "remove Teapot")
	script := r.script()

	moved := sessiontest.Serve(t, cart("css-8qz07m", "Teapot lid", "Mug", "Kettle", "Teapot"))
	blank(t, "", actions.Config{BaseURL: moved.URL}).replay(script)
	moved.Expect(t, "Teapot 5", "remove Teapot")
}

func TestARecordingMadeWhileSignedInReplaysWithSavedState(t *testing.T) {
	t.Parallel()
	config, state := ownPlayground(t), filepath.Join(t.TempDir(), "state.json")
	f := ownBrowser(t, session.Options{}, config)
	f.replay("visit playground:/account\ntype #user ada\ntype #password teapot\npress Enter\nsave-state " + state)
	r := startRecording(f)
	r.byNumber(`expect text %d "Welcome back, ada"`, "Welcome back")
	r.byNumber("click %d", "Sign out")
	r.ok("wait #password")
	script := r.script()
	// The recording began on a page that it had not visited, and its check does not find its element by the words that it checks.
	if !strings.HasPrefix(script, "visit playground:/account\n") || strings.Count(script, "Welcome back") != 1 {
		t.Errorf("script:\n%s", script)
	}
	ownBrowser(t, session.Options{State: state}, config).replay(script)
}

func TestARecordedSecretReplaysFromTheEnvironment(t *testing.T) {
	const html = `<label>Password <input type=password oninput="document.querySelector('button').textContent = 'Use ' + value"></label>
		<button onclick="log(textContent)">Use</button>`
	r := startRecording(open(t, html))
	r.ok("type 0 s3cr3t-pw")
	r.ok("click 1")
	script := r.script()
	wantParts(t, script, "# $PASSWORD is read from DOWSER_SECRET_PASSWORD\ntype ", " $PASSWORD\n")
	if strings.Contains(script, "s3cr3t") {
		t.Errorf("script:\n%s", script)
	}
	t.Setenv("DOWSER_SECRET_PASSWORD", "other-pw")
	blank(t, "", actions.Config{}).replay(script)
	r.site.Expect(t, "Use s3cr3t-pw", "Use other-pw")
}

func TestAVisitWithATokenIsRecordedAsASecret(t *testing.T) {
	r := startRecording(blank(t, "", actions.Config{}))
	tokens := make(chan string, 2)
	r.site.Mux.HandleFunc("/enter", func(w http.ResponseWriter, request *http.Request) {
		tokens <- request.FormValue("token")
		fmt.Fprint(w, "<p>In")
	})
	origin, _ := actions.SplitOrigin(r.site.URL)
	r.ok("visit " + origin + "/enter?token=abc123")
	r.ok("expect url " + origin + "/enter?token=abc123")
	script := r.script()
	wantEqual(t, script, "# $URL stands for "+origin+"/enter?token=REDACTED\n# $URL is read from DOWSER_SECRET_URL\nvisit $URL\nexpect url /enter?token=\n")
	t.Setenv("DOWSER_SECRET_URL", origin+"/enter?token=fresh")
	blank(t, "", actions.Config{}).replay(script)
	wantEqual(t, <-tokens+" "+<-tokens, "abc123 fresh")
}

func TestARecordingKeepsCommentsAndSelectorsAndOnlyMentionsFailures(t *testing.T) {
	t.Parallel()
	r := startRecording(blank(t, `<button id=a>A</button><button disabled data-testid=b>B</button><select aria-label=Tea><option>Assam<option>Green</select>`, actions.Config{}))
	r.replay("# Start here.\nvisit " + r.site.URL + "\nlist\nclick #a\nnote so far so good")
	r.fails("click 1", page.IsDisabled)
	r.ok("type 2 Green")
	wantEqual(t, r.script(), "# Start here.\nvisit "+r.site.URL+`
click #a
note so far so good
# failed (disabled): click getByTestId('b')
select getByRole('combobox', { name: 'Tea', exact: true }) "Green"
`)
}

func TestAnAgentsCallsAreRecordedAsPlainSteps(t *testing.T) {
	t.Parallel()
	r := startRecording(blank(t, `<button data-testid=a>A</button><button data-testid=b>B</button>`, actions.Config{}))
	other := r.site.Page("<p>Other")
	home := r.ok(`browser_visit(url="` + r.site.URL + `")`).Tab
	r.ok(`browser_visit(url="` + other + `")`)
	r.ok(fmt.Sprintf("browser_click(citation_id=%d, element_index=1)", home))
	r.ok(`hover_action(selector="button")`)
	wantEqual(t, r.script(), "visit "+r.site.URL+"\ntab new\nvisit "+other+"\ntab 1\nclick getByTestId('b')\nhover getByTestId('a')\n")
}

func TestATabThatWasOpenBeforeTheRecordingIsOpenedInIt(t *testing.T) {
	t.Parallel()
	f := open(t, "<p>First")
	first, second := f.x.Session().Current().Number(), f.site.Page("<p>Second")
	f.replay("tab new\nvisit " + second)
	r := startRecording(f)
	r.replay(fmt.Sprintf("reload\ntab %d\nreload\ntab close", first))
	wantEqual(t, r.script(), "visit "+second+"\nreload\ntab new\nvisit "+f.site.URL+"\nreload\ntab close\ntab 1\n")
}

func TestAnElementThatHasGoneIsExpectedHiddenByItsName(t *testing.T) {
	t.Parallel()
	r := startRecording(open(t, `<button onclick="this.remove()">Dismiss</button>`))
	row := r.ok("list").Page.Elements[0]
	r.ok("click 0")
	r.user.Do(t.Context(), actions.Step{Args: &actions.Expect{Check: actions.ModeHidden, Target: new(actions.Pinned(row))}})
	wantParts(t, r.script(), "\nexpect hidden getByRole('button', { name: 'Dismiss', exact: true })\n")
}

func TestATextCheckRestsOnItsWordsRatherThanOnAPosition(t *testing.T) {
	t.Parallel()
	r := startRecording(open(t, `<p>Kettle added</p><p>Teapot added</p>`))
	r.byNumber("expect text %d Teapot", "Teapot")
	wantParts(t, r.script(), "\nexpect text getByText('Teapot added'")
}

func TestARecordingStaysOffTheBrowsersErrorPages(t *testing.T) {
	t.Parallel()
	r := startRecording(blank(t, `<a href=/late>Late</a>`, actions.Config{}))
	var up atomic.Bool
	r.site.Mux.HandleFunc("/late", func(w http.ResponseWriter, _ *http.Request) {
		if !up.Load() {
			panic(http.ErrAbortHandler)
		}
		fmt.Fprint(w, "<p>Up")
	})
	origin, _ := actions.SplitOrigin(r.site.URL)
	late := "visit " + origin + "/late"
	r.ok("visit " + r.site.URL)
	r.fails("click a", page.NavigationFailed)
	r.ok("back")
	r.fails(late, page.NavigationFailed)
	up.Store(true)
	r.replay("reload\nreload")
	const failed = "\n# failed (navigation_failed): "
	wantEqual(t, r.script(), "visit "+r.site.URL+failed+"click a"+failed+late+"\n"+late+"\nreload\n")
}

func TestACheckboxThatHidesBehindItsLabelIsRecordedByTheLabel(t *testing.T) {
	t.Parallel()
	const hidden = `type=checkbox style="display: none" onchange="log(name)"`
	r := startRecording(open(t, `<label><input type=checkbox name=plain onchange="log(name)">Plain</label>
		<label><input name=dark `+hidden+`>Dark</label>
		<p id=tea><label><input name=tea `+hidden+`>Hot</label>
		<p id=milk><input id=m1 name=milk `+hidden+`><label for=m1>Hot</label>`))
	r.replay("click 0\nclick 1\nclick 2\nclick 3")
	script := r.script()
	wantParts(t, script, "click getByRole('checkbox', { name: 'Plain'", "click getByText('Dark'", "ancestor::label", "following-sibling::label")
	blank(t, "", actions.Config{}).replay(script)
	r.site.Expect(t, "plain", "dark", "tea", "milk", "plain", "dark", "tea", "milk")
}

func TestAWrittenSelectorIsReplacedOnlyIfNoOtherToolCouldUseIt(t *testing.T) {
	t.Parallel()
	r := startRecording(open(t, `<button>One</button><button hidden>Two</button><button data-testid=two>Two</button>
		<iframe id=inner srcdoc="<button data-testid=three>Three</button>"></iframe>`))
	r.replay("click text=One\nclick text=Two\nclick text=Three")
	wantParts(t, r.script(), "\nclick text=One\nclick getByTestId('two')\nclick frameLocator('#inner').getByTestId('three')\n")
}
