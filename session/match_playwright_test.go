package session_test

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"dowser/session"
	"dowser/session/page"
	"dowser/session/sessiontest"
)

// openParityPage opens the page on which dowser is compared with Playwright.
func openParityPage(t *testing.T) (tab *session.Tab, url string) {
	t.Helper()
	site := sessiontest.Serve(t, "")
	site.Mux.HandleFunc("/parity", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, "testdata/match/page.html") })
	site.Mux.HandleFunc("/frame", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		// Nothing in the frames may match a selector that does not name them, for only dowser would find it.
		_, _ = io.WriteString(w, `<input id=":f1:" type="date" role="math" aria-label="Card holder"><iframe id=":f2:" srcdoc="<u id=:f3:>Inner</u>"></iframe>`)
	})
	s := sessiontest.Start(t)
	url = strings.TrimSuffix(site.URL, "/") + "/parity"
	sessiontest.Visit(t, s, url)
	return s.Current(), url
}

// askPlaywright returns the tag and id of each element that the real Playwright finds for each selector.
func askPlaywright(t *testing.T, url string, selectors []string) [][]string {
	t.Helper()
	input, _ := json.Marshal(selectors)
	cmd := exec.CommandContext(t.Context(), "node", "testdata/match/playwright.mjs", sessiontest.Browser(t), url)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), os.Stderr
	output, err := cmd.Output()
	var answers [][]string
	if err == nil {
		err = json.Unmarshal(output, &answers)
	}
	if err != nil {
		t.Fatalf("running Playwright (`npm ci` installs it): %v", err)
	}
	return answers
}

func tagsOf(t *testing.T, tab *session.Tab, elements []page.Element) []string {
	t.Helper()
	var tags []string
	for _, e := range elements {
		detail, err := tab.Reader.Detail(t.Context(), e)
		if err != nil {
			t.Fatal(err)
		}
		tags = append(tags, detail.Tag)
	}
	return tags
}

func TestPlaywrightFindsTheSameElements(t *testing.T) {
	t.Parallel()
	tab, url := openParityPage(t)
	table, err := os.ReadFile("testdata/match/selectors.txt")
	if err != nil {
		t.Fatal(err)
	}
	var asked []string
	var ours [][]string
	for line := range strings.Lines(string(table)) {
		text, none := strings.CutPrefix(strings.TrimSpace(line), "none ")
		if text == "" || strings.HasPrefix(text, "# ") {
			continue
		}
		found := tagsOf(t, tab, queryAll(t, tab, text))
		if none != (len(found) == 0) {
			t.Errorf("%s finds %v", line, found)
		}
		// The locator that an export prints must mean the same too.
		asked = append(asked, text, "page."+parseSelector(t, text).Locator())
		ours = append(ours, found, found)
	}
	for i, theirs := range askPlaywright(t, url, asked) {
		if !slices.Equal(ours[i], theirs) {
			t.Errorf("%s\n    dowser %v\nPlaywright %v", asked[i], ours[i], theirs)
		}
	}
}

func TestEveryRankedSelectorFindsItsElementAloneInPlaywright(t *testing.T) {
	t.Parallel()
	tab, url := openParityPage(t)
	elements := slices.Concat(queryAll(t, tab, "body *"), queryAll(t, tab, "frameLocator('#pay').locator('input')"), queryAll(t, tab, "u"))
	var asked, wanted []string
	for i, tag := range tagsOf(t, tab, elements) {
		ranked, err := tab.Finder.Selectors(t.Context(), elements[i])
		if err != nil {
			t.Fatalf("%s: %v", tag, err)
		}
		for _, r := range ranked {
			// Playwright stops at the text inside a control, as dowser's Query does.
			sel := parseSelector(t, r.Selector)
			found := tagsOf(t, tab, queryAll(t, tab, r.Selector))
			if len(found) != 1 || found[0] != tag && !sel.FindsText() {
				t.Fatalf("%s, for %s, finds %v", r.Selector, tag, found)
			}
			if r.Dialect != "seleniumbase" {
				asked, wanted = append(asked, asPasted(r.Selector)), append(wanted, found[0])
			}
		}
	}
	for i, theirs := range askPlaywright(t, url, asked) {
		if !slices.Equal(theirs, wanted[i:i+1]) {
			t.Errorf("%s is for %s, but Playwright finds %v", asked[i], wanted[i], theirs)
		}
	}
}

// asPasted is a ranked selector as a user would put it in a Playwright test.
func asPasted(text string) string {
	if regexp.MustCompile(`^\w+\(`).MatchString(text) {
		return "page." + text
	}
	return text
}
