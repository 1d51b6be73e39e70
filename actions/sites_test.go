package actions_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"dowser/actions"
	"dowser/session"
	"dowser/session/sessiontest"
)

func TestALoginFollowsTheBaseURLOnlyOnTheSameComputer(t *testing.T) {
	t.Parallel()
	for host, want := range map[string]string{"localhost": "[in=1 kept]", "shop.test": "[ undefined]"} {
		t.Run(host, func(t *testing.T) {
			state := filepath.Join(t.TempDir(), "state.json")
			if err := os.WriteFile(state, fmt.Appendf(nil, `{"cookies": [{"name": "in", "value": "1", "domain": %q}],
				"origins": [{"origin": "http://%[1]s:3000", "localStorage": [{"name": "token", "value": "kept"}]}]}`, host), 0o600); err != nil {
				t.Fatal(err)
			}
			site := sessiontest.Serve(t, "<body><script>document.write(`[${document.cookie} ${localStorage.token}]`)</script>")
			x := actions.NewExecutor(sessiontest.Launch(t, session.Options{State: state}), actions.Config{BaseURL: site.URL})
			f := &fixture{t: t, x: x, user: x.User(), site: site}
			details := strings.Join(f.ok("visit http://"+host+":3000/").Details, "")
			f.ok(`expect text "` + want + `"`)
			wantEqual(t, strings.Contains(details, "not handed"), host == "shop.test")
		})
	}
}

func TestTheFirstVisitTakesTheTabThatTheTUIStartedOn(t *testing.T) {
	t.Parallel()
	home := sessiontest.Serve(t, "<p>Playground")
	config := actions.Config{Playground: func() (string, error) { return strings.TrimSuffix(home.URL, "/"), nil }}
	x := actions.NewExecutor(sessiontest.Launch(t, session.Options{}), config)
	f := &fixture{t: t, x: x, user: x.User(), site: sessiontest.Serve(t, "<p>Shop")}
	f.ok("visit playground:/")
	wantEqual(t, f.ok(`browser_visit(url="`+f.site.URL+`")`).Page.Tab, 1)

	// A tab that a tool opened keeps its page.
	f.ok(`browser_visit(url="playground:/", citation_id=1)`)
	wantEqual(t, f.ok(`browser_visit(url="`+f.site.URL+`")`).Page.Tab, 2)
}
