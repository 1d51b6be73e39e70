package record_test

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"dowser/actions"
	"dowser/actions/script"
	"dowser/session"
	"dowser/session/page"
	"dowser/session/sessiontest"
)

func TestMain(m *testing.M) { sessiontest.Main(m) }

// fixture is a user at a page that has been listed.
type fixture struct {
	t    *testing.T
	x    *actions.Executor
	user *actions.Actor
	site *sessiontest.Site
}

func open(t *testing.T, html string) *fixture {
	t.Helper()
	f := blank(t, html, actions.Config{})
	f.ok("visit " + f.site.URL)
	return f
}

// blank serves html, and leaves the tab empty.
func blank(t *testing.T, html string, config actions.Config) *fixture {
	t.Helper()
	x := actions.NewExecutor(sessiontest.Start(t), config)
	return &fixture{t: t, x: x, user: x.User(), site: sessiontest.Serve(t, html)}
}

func (f *fixture) ok(step string) *actions.Result {
	f.t.Helper()
	result := f.user.DoLine(f.t.Context(), script.Line{Text: step})
	if !result.OK() {
		f.t.Fatalf("%s: %s: %s", step, result.Error.Kind, result.Error.Message)
	}
	return result
}

// fails gives the step a single try.
func (f *fixture) fails(step string, kind page.ErrorKind) {
	f.t.Helper()
	ctx := session.WithActionOptions(f.t.Context(), session.ActionOptions{Timeout: new(time.Duration)})
	result := f.user.DoLine(ctx, script.Line{Text: step})
	if result.OK() || result.Error.Kind != kind {
		f.t.Fatalf("%s: got %q, %+v; want %s", step, result.Message, result.Error, kind)
	}
}

func wantParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in %q", part, text)
		}
	}
}

func wantEqual[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

// shows reports whether an output holds a text. Digits must stand alone, as times and ports have any by chance.
func shows(output, text string) bool {
	if strings.Trim(text, "0123456789") == "" {
		return regexp.MustCompile(`\b` + text + `\b`).MatchString(output)
	}
	return strings.Contains(output, text)
}
