package playground_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"dowser/actions"
	"dowser/session"
	"dowser/session/page"
	"dowser/session/playground"
	"dowser/session/sessiontest"
)

func TestMain(m *testing.M) { sessiontest.Main(m) }

// visitor takes steps on a playground of its own.
type visitor struct {
	t     *testing.T
	actor *actions.Actor
}

func visit(t *testing.T, s *session.Session, path string) visitor {
	t.Helper()
	server, err := playground.Serve()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	x := actions.NewExecutor(s, actions.Config{Playground: func() (string, error) { return server.Origin, nil }})
	v := visitor{t, x.User()}
	v.does("visit playground:" + path)
	return v
}

// impatiently shortens the wait for an element: the playground's obstacles never go away by themselves.
func impatiently(ctx context.Context) context.Context {
	timeout := 200 * time.Millisecond
	return session.WithActionOptions(ctx, session.ActionOptions{Timeout: &timeout})
}

func (v visitor) try(ctx context.Context, line string) *actions.Result {
	v.t.Helper()
	step, err := actions.Parse(line)
	if err != nil {
		v.t.Fatal(err)
	}
	return v.actor.Do(ctx, step)
}

// does takes steps that must succeed, and returns the last one's result.
func (v visitor) does(lines ...string) (last *actions.Result) {
	v.t.Helper()
	for _, line := range lines {
		if last = v.try(v.t.Context(), line); !last.OK() {
			v.t.Fatalf("%s: %s", line, last.Error.Message)
		}
	}
	return last
}

func TestLessonsFailOnlyWhereTheirCaptionsSay(t *testing.T) {
	for _, lesson := range playground.Lessons() {
		t.Run(lesson.Name, func(t *testing.T) {
			steps, err := actions.ParseScript(lesson.Name, strings.NewReader(lesson.Script))
			if err != nil {
				t.Fatal(err)
			}
			v := visit(t, sessiontest.Start(t), "/")
			var failures []page.ErrorKind
			for _, step := range steps {
				ctx := t.Context()
				// A caption such as "disabled: the button…" announces a failure.
				kind, _, announced := strings.Cut(strings.Join(step.Comments, " "), ": ")
				if announced = announced && !strings.Contains(kind, " "); announced {
					ctx, failures = impatiently(ctx), append(failures, page.ErrorKind(kind))
				}
				result := v.actor.Do(ctx, step)
				if announced == result.OK() || announced && string(result.Error.Kind) != kind {
					t.Fatalf("%s, under the caption %q: %s%+v", step, step.Comments, result.Message, result.Error)
				}
			}
			if want := map[string]int{"failures": 5}[lesson.Name]; len(failures) != want {
				t.Errorf("the failures were %q, want %d of them", failures, want)
			}
		})
	}
}

func TestPagesLoadWithoutProblems(t *testing.T) {
	v := visit(t, sessiontest.Start(t), "/")
	for _, name := range []string{"Shop", "Board", "Form", "Frame", "Dialogs", "Account", "Failures", "Playground"} {
		result := v.does("click nav[aria-label=Site] >> text=" + name)
		if result.Page.Title != name || slices.ContainsFunc(result.Events, func(e page.Event) bool { return e.Problem }) {
			t.Errorf("%s has the title %q and the events %+v", name, result.Page.Title, result.Events)
		}
	}
}

func TestPagesSayWhatTheyReceived(t *testing.T) {
	photo := filepath.Join(t.TempDir(), "cat.png")
	if err := os.WriteFile(photo, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, story := range []struct{ path, steps, status string }{
		{"/shop", "hover #products; hover text=Computers; hover-click text=Accessories text=Keyboards", "Showing 1 of 6 in keyboards"},
		{"/shop", "type #search laptop", "Showing 2 of 6"},
		{"/shop", "click #pay; expect text #total £0", "Paid"},
		{"/board", "drag text=Boil on text=Warm", "Warm, Boil, Steep, Pour"},
		{"/board", "drag text=Pour on text=Steep", "Boil, Warm, Pour, Steep"},
		{"/form", "type #name Bo; click text=Large; select #extras Milk; upload #photo '" + photo + "'; click text=Place order", "1 large Assam, strength 5, Milk, cat.png"},
		{"/frame", "type #comment Fine; click text=Send review", "The frame sent: Good, Fine"},
		{"/dialogs", "click #prompt; dialog accept Bo", "Tea for Bo"},
		{"/dialogs", "click #newsletter; type #address bo; press Enter", "Joined as bo"},
		{"/dialogs", "click #popup; click #close; click #confirm; dialog dismiss", "Kept the tea"},
	} {
		t.Run(story.status, func(t *testing.T) {
			v := visit(t, sessiontest.Start(t), story.path)
			v.does(strings.Split(story.steps, "; ")...)
			v.does("expect text '" + story.status + "'")
		})
	}
}

func TestFailureCornerShowsEachKind(t *testing.T) {
	for kind, steps := range map[page.ErrorKind][]string{
		page.NotEditable:      {"type #number 7"},
		page.DropRejected:     {"drag #parcel on #locked"},
		page.NavigationFailed: {"click text=Server hangs up"},
		page.DialogOpen:       {"click #nag", "click #checkout"},
	} {
		t.Run(string(kind), func(t *testing.T) {
			v := visit(t, sessiontest.Start(t), "/failures")
			v.does(steps[:len(steps)-1]...)
			if result := v.try(impatiently(t.Context()), steps[len(steps)-1]); result.OK() || result.Error.Kind != kind {
				t.Errorf("got %s%+v", result.Message, result.Error)
			}
		})
	}
}

func TestFailureCornerHasBugsToFlag(t *testing.T) {
	v := visit(t, sessiontest.Start(t), "/failures")
	for button, kind := range map[string]page.EventKind{"#log-error": page.EventConsole, "#throw": page.EventException, "#stock": page.EventRequest} {
		events := v.does("click " + button).Events
		if !slices.ContainsFunc(events, func(e page.Event) bool { return e.Problem && e.Kind == kind }) {
			t.Errorf("%s set off %+v, want a problem of kind %s", button, events, kind)
		}
	}
}

func TestLoginLastsFromOnePortToTheNext(t *testing.T) {
	s := sessiontest.Launch(t, session.Options{})
	v := visit(t, s, "/account")
	v.does("type #user Zoë", "type #password kettle", "press Enter", "expect text 'Wrong name or password'")
	v.does("type #user Zoë", "type #password teapot", "press Enter")
	visit(t, s, "/account").does("expect text #welcome Zoë", "click text=Sign out", "expect hidden #who")
}
