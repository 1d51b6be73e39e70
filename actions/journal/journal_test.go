package journal_test

import (
	"bufio"
	"bytes"
	"fmt"
	"html"
	"image"
	"image/color"
	"image/png"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/launcher"

	"dowser/actions"
	"dowser/actions/journal"
	"dowser/actions/report"
	"dowser/actions/script"
	"dowser/session"
	"dowser/session/page"
	"dowser/session/sessiontest"
)

func TestMain(m *testing.M) { sessiontest.Main(m) }

// tester is a user at a page, with a journal open.
type tester struct {
	*journal.Journal
	t    *testing.T
	x    *actions.Executor
	user *actions.Actor
	site *sessiontest.Site
}

func explore(t *testing.T, html string) *tester {
	t.Helper()
	x := actions.NewExecutor(sessiontest.Start(t), actions.Config{})
	u := &tester{must(journal.Open(filepath.Join(t.TempDir(), "journals"), x)), t, x, x.User(), sessiontest.Serve(t, html)}
	t.Cleanup(func() { _ = u.Close() })
	u.do("visit " + u.site.URL)
	return u
}

func (u *tester) do(steps ...string) (last *actions.Result) {
	u.t.Helper()
	for _, step := range steps {
		if last = u.user.DoLine(u.t.Context(), script.Line{Text: step}); !last.OK() {
			u.t.Fatalf("%s: %s", step, last.Error.Message)
		}
	}
	return last
}

func (u *tester) entries(kinds ...journal.Kind) []journal.Entry {
	return slices.DeleteFunc(must(journal.Read(u.Path())).Entries, func(e journal.Entry) bool { return !slices.Contains(kinds, e.Kind) })
}

// bug files a bug and returns its screenshot.
func (u *tester) bug(target *page.Element) (*journal.Shot, image.Image) {
	u.t.Helper()
	if err := u.Note(u.t.Context(), journal.KindBug, "Wrong", target); err != nil {
		u.t.Fatal(err)
	}
	bugs := u.entries(journal.KindBug)
	shot := bugs[len(bugs)-1].Shot
	if shot == nil {
		u.t.Fatal("the bug has no screenshot")
	}
	return shot, must(png.Decode(bytes.NewReader(shot.PNG)))
}

func TestEachStepIsOnDiskWhenItEnds(t *testing.T) {
	t.Parallel()
	u := explore(t, `<input aria-label=Name><label><input type=checkbox> Wrap</label>
		<ul><li>Teapot <button onclick="out.textContent = 'Removed'">Remove</button><li>Mug <button>Remove</button></ul><p id=out>`)
	u.do("type 0 Ada", "click 1", "list", "click 2")
	var words []string
	steps := u.entries(journal.KindStep, journal.KindBegin)
	for _, entry := range steps {
		words = append(words, entry.Text)
	}
	want := []string{"Open " + u.site.URL, "Type “Ada” into the “Name” field", "Tick the “Wrap” checkbox", "Click the “Remove” button (Teapot)"}
	if !slices.Equal(words, want) || !slices.Equal(steps[3].NewText, []string{"Removed"}) {
		t.Errorf("steps = %+v", steps)
	}
}

func TestOnlyTheUserCanReadAJournal(t *testing.T) {
	t.Parallel()
	path := explore(t, "").Path()
	if file, dir := must(os.Stat(path)).Mode().Perm(), must(os.Stat(filepath.Dir(path))).Mode().Perm(); file != 0o600 || dir != 0o700 {
		t.Errorf("the file is %v and its folder %v", file, dir)
	}
}

// The test runs itself again as the dowser that gets killed.
func TestAKilledRunKeepsEvenTheStepThatItWasIn(t *testing.T) {
	if dir := os.Getenv("JOURNAL_TO_KILL"); dir != "" {
		x := actions.NewExecutor(sessiontest.Start(t), actions.Config{})
		must(journal.Open(dir, x))
		site := sessiontest.Serve(t, `<input><a href=/never data-testid=go>Go</a>`)
		site.Mux.HandleFunc("/never", func(_ http.ResponseWriter, r *http.Request) {
			fmt.Println("clicked")
			<-r.Context().Done()
		})
		(&tester{t: t, user: x.User()}).do("visit "+site.URL, "type input Ada", "click 1")
		return
	}
	dir := t.TempDir()
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "JOURNAL_TO_KILL="+dir)
	output := bufio.NewReader(must(child.StdoutPipe()))
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	line, _ := output.ReadString('\n')
	_, _ = child.Process.Kill(), child.Wait()
	got := must(journal.Read(must(journal.Find(dir, "")))).Script()
	if !strings.HasSuffix(got, "\ntype input \"Ada\"\n# the run ended before this step did\nclick getByTestId('go')\n") {
		t.Errorf("the child said %q, and left:\n%s", line, got)
	}
}

func TestNoSecretOrTokenReachesTheFile(t *testing.T) {
	t.Parallel()
	u := explore(t, `<form action=/done><input name=pw type=password aria-label=Password
			oninput="fetch('/strength?of=' + value); console.log('so far', value)">
		<input type=checkbox aria-label=Show onchange="form.pw.type = 'text'">
		<input name=c autocomplete=cc-number aria-label=Card><input name=o autocomplete=one-time-code aria-label=Code><button>Send</button></form>
		<script>document.cookie = 'id=cookie-value'
		fetch('/api?access_token=query-token', {headers: {Authorization: 'Bearer header-token'}})
		console.error('Authorization: Bearer logged-token')</script>`)
	u.do("type 0 xyzzy-plugh", "click 1", "type 0 xyzzy-again", "type 2 4111111111111111", "type 3 918273", "click 4", "note it took xyzzy-again")
	if err := u.Note(t.Context(), journal.KindBug, "See https://a.test/?token=noted-token and 918273", nil); err != nil {
		t.Fatal(err)
	}
	run := must(journal.Read(u.Path()))
	for i := range run.Entries {
		run.Entries[i].Shot, run.Entries[i].Time = nil, time.Time{}
	}
	text := fmt.Sprintf("%+v", run.Entries)
	for _, secret := range []string{"xyzz", "41111", " 918273", "=918273", "-token", "cookie-value"} {
		if strings.Contains(text, secret) {
			t.Errorf("the journal has %q", secret)
		}
	}
	if t.Failed() || !strings.Contains(text, "/api?access_token=REDACTED") || !strings.Contains(text, "$PASSWORD") {
		t.Errorf("journal: %s", text)
	}
}

func TestAScreenshotHidesSecretsEvenBehindAModalDialog(t *testing.T) {
	t.Parallel()
	const place = "position: absolute; left: 0; width: 200px; height: 40px; margin: 0; "
	u := explore(t, `<input type=password aria-label=Password style="`+place+`top: 0" oninput="echo.textContent = value">
		<p id=echo style="`+place+`top: 60px; width: 40px; word-break: break-all"></p><p style="`+place+`top: 120px">Plain words</p>
		<button style="`+place+`top: 300px" onclick="document.querySelector('input').type = 'text'; modal.showModal()">Show</button>
		<dialog id=modal>Declined</dialog>`)
	u.do("type 0 xyzzy-plugh", "click 1")
	_, picture := u.bug(nil)
	for top, want := range map[int]bool{0: true, 60: true, 120: false} {
		colours := map[color.Color]bool{}
		for i := range 30 * 34 {
			colours[picture.At(i%30, top+i/30)] = true
		}
		if blank := len(colours) == 1; blank != want {
			t.Errorf("the box at %d has %d colours", top, len(colours))
		}
	}
}

func TestANoteOutlinesItsTargetOrElseTheLastStepsTarget(t *testing.T) {
	t.Parallel()
	const place = "position: absolute; top: 100px; width: 80px; height: 40px; left: "
	u := explore(t, `<button style="`+place+`100px">A</button><button style="`+place+`300px">B</button>`)
	rows := u.do("click 0").Page.Elements
	for target, left := range map[*page.Element]int{nil: 100, &rows[1]: 300} {
		shot, picture := u.bug(target)
		r, g, _, _ := picture.At(left-4, 120).RGBA()
		if *shot.Box != (page.Rect{X: float64(left), Y: 100, W: 80, H: 40}) || r < 4*g {
			t.Errorf("%s at %v, beside which the colour is %v", shot.Target, shot.Box, picture.At(left-4, 120))
		}
	}
}

func TestANoteIsKeptOnAPageThatCannotBePictured(t *testing.T) {
	t.Parallel()
	u := explore(t, `<button onclick="alert('Hi')">Go</button>`)
	u.do("click 0", "bug Cookie: the banner is an alert", "dialog accept")
	if bugs := u.entries(journal.KindBug); len(bugs) != 1 || bugs[0].Text != "Cookie: the banner is an alert" {
		t.Errorf("bugs = %+v", bugs)
	}
}

func TestANewFaultGetsAScreenshotAndItsRepeatsDoNot(t *testing.T) {
	t.Parallel()
	u := explore(t, `<button onclick="throw new Error('boom')">Go</button><button disabled>No</button>`)
	u.do("click 0", "click 0")
	u.user.DoLine(session.WithActionOptions(t.Context(), session.ActionOptions{Timeout: new(time.Duration)}), script.Line{Text: "click 1"})
	steps := u.entries(journal.KindStep)
	if steps[1].Shot == nil || steps[2].Shot != nil || !strings.Contains(steps[2].Events[0].Text, "boom") ||
		steps[3].Shot == nil || steps[3].Error.Kind != page.IsDisabled {
		t.Errorf("steps = %.400v", steps)
	}
}

func TestAnErrorBetweenStepsIsKept(t *testing.T) {
	t.Parallel()
	u := explore(t, `<button onclick="setTimeout(() => { console.error('late'); log('fired') }, 1500)">Go</button>`)
	u.do("click 0")
	u.site.Expect(t, "fired")
	u.do("list")
	if text := fmt.Sprintf("%+v", u.entries(journal.KindEvents, journal.KindStep)); !strings.Contains(text, "Text:late") {
		t.Errorf("journal: %s", text)
	}
}

func TestWhatIsDoneByHandInAnAttachedBrowserIsMarkedAsAGap(t *testing.T) {
	t.Parallel()
	process := launcher.New().Bin(sessiontest.Browser(t)).Leakless(false).NoSandbox(os.Geteuid() == 0)
	address := process.MustLaunch()
	browser := rod.New().ControlURL(address).NoDefaultDevice().MustConnect()
	t.Cleanup(func() { browser.MustClose(); process.Cleanup() })
	site := sessiontest.Serve(t, `<button data-testid=a onclick="log('a')">A</button><button id=b onclick="log('b')">B</button>`)
	hand := browser.MustPage(site.URL).MustWaitLoad()
	x := actions.NewExecutor(sessiontest.Launch(t, session.Options{Attach: address}), actions.Config{})
	u := &tester{must(journal.Open(t.TempDir(), x)), t, x, x.User(), site}
	defer u.Close()
	u.do("list", "click 0")
	hand.MustElement("#b").MustClick()
	u.do("list", "click 0")
	site.Expect(t, "a", "b", "a")
	const click = "click getByTestId('a')\n"
	want := "visit " + site.URL + "\n" + click + "# gap: something was done here that dowser did not do\n" + click
	if got := must(journal.Read(u.Path())).Script(); got != want || len(u.entries(journal.KindGap)) != 1 {
		t.Errorf("gaps: %+v, script:\n%s", u.entries(journal.KindGap), got)
	}
}

func TestAFloodOfMessagesIsCountedAndLeavesRoomForErrors(t *testing.T) {
	t.Parallel()
	u := explore(t, `<button onclick="for (let i = 0; i < 150; i++) console.log(i); console.error('the one')">Go</button>`)
	u.do("click 0")
	if step := u.entries(journal.KindStep)[1]; len(step.Events) != 101 || step.Omitted != 50 || step.Events[100].Text != "the one" {
		t.Errorf("%d events kept, %d omitted", len(step.Events), step.Omitted)
	}
}

func TestAJournalInUseIsNeverPruned(t *testing.T) {
	t.Parallel()
	u := explore(t, "")
	dir, name := filepath.Dir(u.Path()), must(journal.Read(u.Path())).Name
	expectLeft(t, dir, 0, name)
	if err := u.Close(); err != nil {
		t.Fatal(err)
	}
	expectLeft(t, dir, 0)
}

func TestASavedScriptReplaysAndReplacesNoFile(t *testing.T) {
	u := explore(t, `<button onclick="log('clicked')">Go</button>`)
	u.do("click 0")
	t.Chdir(t.TempDir())
	path := must(u.SaveScript(""))
	if _, err := u.SaveScript(path); err == nil {
		t.Error("the script was replaced")
	}
	for _, step := range must(actions.ParseFile(path)) {
		u.do(step.String())
	}
	u.site.Expect(t, "clicked", "clicked")
}

func TestANameWithASemicolonIsWholeInTheJournalAndTheReports(t *testing.T) {
	t.Parallel()
	u := explore(t, `<button>Save; close</button><div id=veil style="position: fixed; inset: 0"></div>`)
	u.user.DoLine(session.WithActionOptions(t.Context(), session.ActionOptions{Timeout: new(time.Duration)}), script.Line{Text: "click 0"})
	for _, format := range []report.Format{report.HTML, report.Markdown} {
		var out strings.Builder
		err := report.Write(&out, must(journal.Read(u.Path())), format)
		text := html.UnescapeString(out.String())
		for _, part := range []string{"Click the “Save; close” button", `button "Save; close" is covered by div`, "name: 'Save; close'"} {
			if err != nil || !strings.Contains(text, part) {
				t.Errorf("%s: %q is not in %s (%v)", format, part, text, err)
			}
		}
	}
}
