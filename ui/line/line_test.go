package line_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"dowser/actions"
	"dowser/session"
	"dowser/session/sessiontest"
	"dowser/ui/line"
)

func TestMain(m *testing.M) { sessiontest.Main(m) }

// output calls back when a step has said that it left something running.
type output struct {
	strings.Builder
	unsettled func()
}

func (o *output) Write(text []byte) (int, error) {
	if strings.Contains(string(text), "still running: the download of report.txt") {
		o.unsettled()
	}
	return o.Builder.Write(text)
}

func TestARunWaitsForItsDownloadsOrSaysThatItLostThem(t *testing.T) {
	t.Parallel()
	for _, ends := range []bool{true, false} {
		t.Run(fmt.Sprint("the download ends: ", ends), func(t *testing.T) {
			site := sessiontest.Serve(t, `<a href="/file">Get</a>`)
			rest := make(chan struct{})
			site.Mux.HandleFunc("/file", func(w http.ResponseWriter, r *http.Request) {
				w.Header().Set("Content-Type", "application/zip")
				w.Header().Set("Content-Disposition", "attachment; filename=report.txt")
				fmt.Fprint(w, "begun")
				http.NewResponseController(w).Flush()
				select {
				case <-rest:
					fmt.Fprint(w, ", ended")
				case <-r.Context().Done():
				}
			})
			options := session.Options{SettleTimeout: time.Second}
			out := &output{unsettled: func() { close(rest) }}
			if !ends {
				options.LoadTimeout, out.unsettled = 4*time.Second, func() {}
			}
			s := sessiontest.Launch(t, options)
			runner := &line.Runner{Actor: actions.NewExecutor(s, actions.Config{}).User(), Out: out}
			if err := runner.Converse(t.Context(), strings.NewReader("visit "+site.URL+"\nclick text=Get\n")); err != nil {
				t.Fatal(err)
			}
			path := filepath.Join(s.Options().Downloads, "report.txt")
			saved, _ := os.ReadFile(path)
			if ends && (string(saved) != "begun, ended" || runner.Failures() != "" || !strings.Contains(out.String(), path)) {
				t.Errorf("saved %q; the failures are %q, and the output is\n%s", saved, runner.Failures(), out)
			}
			if !ends && !strings.Contains(runner.Failures(), "the download of report.txt had not ended") {
				t.Errorf("the failures are %q, and the output is\n%s", runner.Failures(), out)
			}
		})
	}
}

func TestAFailureHasTheWholeNameAndItsAdviceInTextAndJSON(t *testing.T) {
	t.Parallel()
	site := sessiontest.Serve(t, `<button>Save; close</button><div id=veil style="position: fixed; inset: 0"></div>`)
	const message = "[0] button \"Save; close\" is covered by div#veil; close or move that first, or press there anyway with `click --force`"
	for asJSON, want := range map[bool]string{false: "intercepted: " + message + "\n", true: `"message":` + strconv.Quote(message)} {
		var out strings.Builder
		runner := &line.Runner{Actor: actions.NewExecutor(sessiontest.Start(t), actions.Config{}).User(), Out: &out, JSON: asJSON}
		ctx := session.WithActionOptions(t.Context(), session.ActionOptions{Timeout: new(time.Duration)})
		if err := runner.Converse(ctx, strings.NewReader("visit "+site.URL+"\nclick 0\n")); err != nil || !strings.Contains(out.String(), want) {
			t.Errorf("%q is not in %s (%v)", want, &out, err)
		}
	}
}
