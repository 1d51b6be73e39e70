package journal_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"dowser/actions/journal"
	"dowser/actions/report"
	"dowser/session/page"
)

// version1 must never be edited: every later dowser has to read it as it is.
const version1 = "testdata/version1.jsonl"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func writeFile(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func readText(t *testing.T, text string) (*journal.Run, error) {
	t.Helper()
	return journal.Read(writeFile(t, filepath.Join(t.TempDir(), "run.jsonl"), text))
}

func kinds(run *journal.Run) (all []journal.Kind) {
	for _, entry := range run.Entries {
		all = append(all, entry.Kind)
	}
	return all
}

func TestReadsVersion1(t *testing.T) {
	run := must(journal.Read(version1))
	if want := []journal.Kind{"step", "step", "gap", "step", "events", "bug", "note", "begin"}; !slices.Equal(kinds(run), want) {
		t.Fatalf("kinds = %v, want %v", kinds(run), want)
	}
	if run.Name != "version1" || run.Browser != "Chrome/156.0" || run.Viewport != "1280x720" || run.Started.Year() != 2027 {
		t.Errorf("header = %+v", run.Header)
	}
	failed, click, bug := run.Entries[1], run.Entries[3], run.Entries[5]
	if failed.Error.Kind != page.Intercepted || click.Events[0].Status != 500 || click.NewText[0] != "Total: NaN" || click.Omitted != 2 {
		t.Errorf("steps = %+v, %+v", failed, click)
	}
	if picture := must(png.DecodeConfig(bytes.NewReader(bug.Shot.PNG))); picture.Width != 2 || *bug.Shot.Box != (page.Rect{X: 8, Y: 80, W: 96, H: 32}) {
		t.Errorf("shot = %+v", bug.Shot)
	}
	const script = `visit http://shop.test/cart
# failed (intercepted): click #pay
# gap: something was done here that dowser did not do
click #remove
bug The total is NaN
note Only with one item
# the run ended before this step did
reload
`
	if run.Script() != script {
		t.Errorf("script:\n%s", run.Script())
	}
}

func TestAJournalCutAnywhereKeepsEveryWholeLine(t *testing.T) {
	text := string(must(os.ReadFile(version1)))
	path := filepath.Join(t.TempDir(), "run.jsonl")
	rapid.Check(t, func(r *rapid.T) {
		cut := text[:rapid.IntRange(strings.Index(text, "\n")+1, len(text)).Draw(r, "length")]
		whole := cut[:strings.LastIndex(cut, "\n")+1]
		if strings.HasPrefix(text[len(cut):], "\n") {
			whole = cut
		}
		got := must(journal.Read(writeFile(t, path, cut))).Script()
		if want := must(journal.Read(writeFile(t, path, whole))).Script(); got != want {
			r.Fatalf("got\n%s\nwant\n%s", got, want)
		}
	})
}

func TestADamagedLineBecomesAGap(t *testing.T) {
	run := must(readText(t, `{"dowser_journal":1}`+"\n"+`{"kind":"st`+"\n"+`{"kind":"step","script":["back"]}`+"\n"))
	if want := "# gap: line 2 of the journal is damaged\nback\n"; run.Script() != want {
		t.Errorf("script = %q", run.Script())
	}
}

func TestANoteMadeDuringAStepFollowsIt(t *testing.T) {
	run := must(readText(t, `{"dowser_journal":1}`+"\n"+`{"kind":"begin"}`+"\n"+`{"kind":"note"}`+"\n"+`{"kind":"step"}`+"\n"))
	if want := []journal.Kind{"step", "note"}; !slices.Equal(kinds(run), want) {
		t.Errorf("kinds = %v", kinds(run))
	}
}

func TestAJournalThatWentThroughWindowsReadsTheSame(t *testing.T) {
	text := "\uFEFF" + strings.ReplaceAll(string(must(os.ReadFile(version1))), "\n", "\r\n\r\n")
	if got, want := must(readText(t, text)).Script(), must(journal.Read(version1)).Script(); got != want {
		t.Errorf("script:\n%s", got)
	}
}

func TestANewerFormatIsRefusedByName(t *testing.T) {
	if _, err := readText(t, `{"dowser_journal":2}`+"\n"); err == nil || !strings.Contains(err.Error(), "format 2") {
		t.Errorf("err = %v", err)
	}
}

func TestOtherFilesAreNotJournals(t *testing.T) {
	for _, text := range []string{"", "visit example.com\n", `{"name": "browser_state"}` + "\n", strings.Repeat("x", 1<<20)} {
		if _, err := readText(t, text); !errors.Is(err, journal.ErrNotJournal) {
			t.Errorf("%.20q: err = %v", text, err)
		}
	}
}

func TestADamagedHeaderIsRefusedWithItsCause(t *testing.T) {
	_, err := readText(t, `{"dowser_journal":1,"started":"yesterday"}`+"\n")
	if err == nil || errors.Is(err, journal.ErrNotJournal) || !strings.Contains(err.Error(), "yesterday") {
		t.Errorf("err = %v", err)
	}
}

func TestTheStartPageIsLeftOutOfARunThatNeverUsedIt(t *testing.T) {
	step := func(text, url string) string {
		return `{"kind":"step","step":"` + text + `","script":["` + text + `"],"url":"` + url + `"}` + "\n"
	}
	start, shop := `{"dowser_journal":1}`+"\n"+step("visit playground:/", "playground:/"), step("visit shop.test", "http://shop.test/")
	for rest, want := range map[string]string{
		shop:                                "visit shop.test\n",
		shop + step("back", "playground:/"): "visit playground:/\nvisit shop.test\nback\n",
		step("click a", "playground:/shop"): "visit playground:/\nclick a\n",
	} {
		if got := must(readText(t, start+rest)).Script(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAHeaderMayBeLong(t *testing.T) {
	long := strings.Repeat("v", 10_000)
	run, err := journal.Read(writeFile(t, filepath.Join(t.TempDir(), "run.jsonl"), `{"dowser_journal":1,"dowser":"`+long+`"}`+"\n"+`{"kind":"bug"}`))
	if err != nil || run.Dowser != long || len(run.Entries) != 1 {
		t.Fatalf("got %.200v, %v", run, err)
	}
}

func FuzzRead(f *testing.F) {
	const header = `{"dowser_journal":1}` + "\n"
	f.Add(header + `{"kind":"begin","script":["click #a"]}` + "\n" + `{"kind":"bug","text":"x"}` + "\nnull\n{\n" + `{"kind":"step","shot":{}}`)
	f.Add(header + `{"kind":"step","step":"visit playground:/"}` + "\n" + `{"kind":"step","step":"visit a.test","error":{},"events":[{"problem":true}]}`)
	path := filepath.Join(f.TempDir(), "run.jsonl")
	f.Fuzz(func(t *testing.T, text string) {
		run, err := journal.Read(writeFile(t, path, text))
		if err != nil {
			return
		}
		if err := report.Write(io.Discard, run, report.Markdown); err != nil {
			t.Fatalf("no report: %v", err)
		}
		// Written again, it reads the same. An entry in front keeps a second visit to the start page from being dropped.
		lines := [][]byte{must(json.Marshal(run.Header)), []byte(`{"kind":"events"}`)}
		for _, entry := range run.Entries {
			lines = append(lines, must(json.Marshal(entry)))
		}
		again, err := journal.Read(writeFile(t, path, string(bytes.Join(lines, []byte("\n")))))
		if err != nil || len(again.Entries) != len(run.Entries)+1 || again.Script() != run.Script() {
			t.Fatalf("%+v was read again as %+v, %v", run, again, err)
		}
	})
}
