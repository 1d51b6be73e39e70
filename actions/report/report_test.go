package report_test

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"dowser/actions/journal"
	"dowser/actions/report"
	"dowser/session/page"
	"dowser/session/sessiontest"
)

const sample = "../journal/testdata/version1.jsonl"

func TestMain(m *testing.M) { sessiontest.Main(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func markdown(run *journal.Run) string {
	var out strings.Builder
	if err := report.Write(&out, run, report.Markdown); err != nil {
		panic(err)
	}
	return out.String()
}

// saying makes a run in which every string is text.
func saying(text string) *journal.Run {
	shot := &journal.Shot{Target: text, PNG: must(journal.Read(sample)).Entries[5].Shot.PNG}
	events := []page.Event{{Kind: page.EventConsole, Text: text, Problem: true}, {Kind: page.EventDialog, Text: text}}
	return &journal.Run{Browser: text, Entries: []journal.Entry{
		{Kind: journal.KindStep, Text: "Type " + text, URL: "u" + text, Error: &page.Failure{Message: text}, Events: events, Script: []string{"# " + page.Defuse(text)}},
		{Kind: journal.KindGap, Text: text},
		{Kind: journal.KindBug, Text: text, URL: "u" + text, Shot: shot},
	}}
}

// shown is the text that Chromium shows for a report, and the events of its load.
func shown(t *testing.T, run *journal.Run) (string, []page.Event) {
	t.Helper()
	path := must(report.SaveRun(run, filepath.Join(t.TempDir(), "report.html"), report.HTML))
	s := sessiontest.Start(t)
	_, cursor := s.Events(0)
	if err := s.Current().Visit(t.Context(), "file://"+path); err != nil {
		t.Fatal(err)
	}
	must(s.Settle(t.Context()))
	events, _ := s.Events(cursor)
	return strings.Join(must(s.Current().Reader.Text(t.Context())), "\n"), events
}

func TestHTMLShowsTheWholeRunAndLoadsNothingElse(t *testing.T) {
	text, events := shown(t, must(journal.Read(sample)))
	for _, want := range []string{
		"The total is NaN", "Chrome/156.0, headless", "Only with one item", "Click the “Remove” button (Teapot)", "is covered by div#promo",
		"Outlined: the “Total: NaN” text", "POST http://shop.test/api?token=REDACTED → 500", "TypeError: total is undefined", "click #remove",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("the report lacks %q:\n%s", want, text)
		}
	}
	for _, event := range events {
		if event.Problem || strings.HasPrefix(event.URL, "http") {
			t.Errorf("the report set off %+v", event)
		}
	}
}

func TestHTMLKeepsAPagesTextAsText(t *testing.T) {
	const hostile = `</title></style></pre><script>alert(1)</script><img src=x onerror="alert(2)">`
	if text, _ := shown(t, saying(hostile)); strings.Count(text, hostile) < 8 {
		t.Errorf("the text was not shown as it is:\n%s", text)
	}
}

func TestMarkdown(t *testing.T) {
	got := strings.ReplaceAll(markdown(must(journal.Read(sample))), "`", "'")
	const want = `# The total is NaN

4 steps · 1 bug · 1 note · 2 errors

## Environment

- **First page:** 'http://shop.test/cart'
- **Browser:** Chrome/156.0, headless
- **Viewport:** 1280x720
- **System:** linux/amd64
- **Started:** 2027-01-02 10:00:00 +00:00
- **Length:** 42s
- **dowser:** v0.1.0

## Notes and bugs

### Bug 1: The total is NaN

After step 3, at 'http://shop.test/cart'

### Note 1: Only with one item

After step 3, at 'http://shop.test/cart'

## Steps to reproduce

1. Open 'http://shop.test/cart'
2. Click the “Pay” button
   - **Failed:** \[5\] button "Pay" is covered by div\#promo
   - **Gap:** something was done in the browser that dowser did not do
3. Click the “Remove” button (Teapot)
   - The page shows “Total: NaN”
   - **Failed request:** 'POST http://shop.test/api?token=REDACTED → 500'
   - **Uncaught exception:** 'TypeError: total is undefined'
   - **Bug 1:** The total is NaN
   - **Note 1:** Only with one item
4. Reload the page
   - **Failed:** the journal ends before this step does

## Errors and failed requests

- **Failed request**, step 3: 'POST http://shop.test/api?token=REDACTED → 500'
- **Uncaught exception**, step 3: 'TypeError: total is undefined'
`
	if !strings.HasPrefix(got, want) || !strings.HasSuffix(got, "reload\n'''\n") {
		t.Errorf("got:\n%s", got)
	}
}

// withoutCode drops escaped characters and what lies between matching runs of backticks.
func withoutCode(markdown string) string {
	var out strings.Builder
	runs := regexp.MustCompile("`+")
	for markdown != "" {
		switch markdown[0] {
		case '\\':
			markdown = markdown[2:]
		case '`':
			all := runs.FindAllStringIndex(markdown, -1)
			end := 1
			for all[end][1]-all[end][0] != all[0][1] {
				end++
			}
			markdown = markdown[all[end][1]:]
		default:
			out.WriteByte(markdown[0])
			markdown = markdown[1:]
		}
	}
	return out.String()
}

func TestMarkdownKeepsAPagesTextAsText(t *testing.T) {
	structure := func(text string) string {
		return regexp.MustCompile(`[^\n*_<>\[\]#@|]`).ReplaceAllString(withoutCode(markdown(saying("x"+text))), "")
	}
	plain := structure("")
	pieces := rapid.SampledFrom([]string{"`", "```", "\n", "\r", "\\", "<b>", "![a](b)", "*", "_", "# ", "#12", "@ada", "http://a.test/`", " ", "|", "a"})
	rapid.Check(t, func(t *rapid.T) {
		if got := structure(strings.Join(rapid.SliceOfN(pieces, 0, 8).Draw(t, "text"), "")); got != plain {
			t.Fatalf("the markup is %q, want %q", got, plain)
		}
	})
}

func TestARepeatedErrorIsListedOnce(t *testing.T) {
	event := page.Event{Kind: page.EventConsole, Text: "boom", Problem: true}
	step := journal.Entry{Kind: journal.KindStep, Text: "Go back", Events: []page.Event{event, event}}
	if got := markdown(&journal.Run{Entries: []journal.Entry{step, step}}); !strings.Contains(got, "steps 1, 2 (4 times): `boom`") {
		t.Errorf("got:\n%s", got)
	}
}

func TestMarkdownHasItsScreenshotsBesideIt(t *testing.T) {
	dir := t.TempDir()
	text := must(os.ReadFile(must(report.Save(sample, filepath.Join(dir, "my bug.MD")))))
	if !bytes.Contains(text, []byte("](<my%20bug-shot1.png>)")) || !bytes.HasPrefix(must(os.ReadFile(filepath.Join(dir, "my bug-shot1.png"))), []byte("\x89PNG")) {
		t.Errorf("got:\n%s", text)
	}
}

func TestSaveNeverReplacesAFile(t *testing.T) {
	source := must(filepath.Abs(sample))
	t.Chdir(t.TempDir())
	first, second := must(report.Save(source, "")), must(report.Save(source, ""))
	if first != "report-version1.html" || second != "report-version1-2.html" {
		t.Errorf("saved %s and %s", first, second)
	}
	if _, err := report.Save(source, first); err == nil || !strings.Contains(err.Error(), "exists already") {
		t.Errorf("err = %v", err)
	}
}

func TestSaveRefusesAnEndingThatItCannotHonour(t *testing.T) {
	if _, err := report.Save(sample, filepath.Join(t.TempDir(), "bug.pdf")); err == nil || !strings.Contains(err.Error(), ".html or .md") {
		t.Errorf("err = %v", err)
	}
}

func TestAnEntryOfAnUnknownKindIsShownAsAGap(t *testing.T) {
	if got := markdown(&journal.Run{Entries: []journal.Entry{{Kind: "video"}}}); !strings.Contains(got, `**Gap:** the journal has an entry of kind "video"`) {
		t.Errorf("got:\n%s", got)
	}
}

// BenchmarkReport reads and reports a journal of 1,000 steps, with 20 requests
// a step and a screenshot of 300 kB at every twentieth.
func BenchmarkReport(b *testing.B) {
	var text strings.Builder
	text.WriteString(`{"dowser_journal":1}` + "\n")
	requests := strings.Repeat(`{"kind":"request","method":"GET","url":"http://shop.test/api/items?page=2","status":200,"time":"2027-01-02T10:00:00Z"},`, 20)
	for i := range 1000 {
		fmt.Fprintf(&text, `{"kind":"step","text":"Click “%d”","script":["click #row-%[1]d"],"events":[%s{"kind":"console","text":"error %[1]d","problem":true}]}`+"\n", i, requests)
		if i%20 == 0 {
			fmt.Fprintf(&text, `{"kind":"bug","text":"Wrong","shot":{"png":%q}}`+"\n", strings.Repeat("AB+/", 100_000))
		}
	}
	path := filepath.Join(b.TempDir(), "run.jsonl")
	if err := os.WriteFile(path, []byte(text.String()), 0o600); err != nil {
		b.Fatal(err)
	}
	for _, format := range []report.Format{report.HTML, report.Markdown} {
		b.Run(string(format), func(b *testing.B) {
			for b.Loop() {
				if err := report.Write(io.Discard, must(journal.Read(path)), format); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
