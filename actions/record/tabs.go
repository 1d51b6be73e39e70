package record

import (
	"strings"

	"dowser/actions"
	"dowser/actions/secret"
	"dowser/session/page"
)

// replayTabs knows which number each tab will have in a replay. They differ in
// an attached browser, whose tabs a fresh one lacks.
type replayTabs struct {
	numbers map[int]int
	// newest is the highest live number so far; current is the replay's current tab, or 0 if that is in doubt.
	newest, current int
}

func newReplayTabs(open []page.Tab) replayTabs {
	t := replayTabs{numbers: map[int]int{}}
	for _, tab := range open {
		t.newest = max(t.newest, tab.Number)
	}
	return t
}

// notice numbers the tabs that have opened up to a live one, which will open in a replay too. It returns that one's number there.
func (t *replayTabs) notice(live int) int {
	for t.newest < live {
		t.newest++
		t.numbers[t.newest] = len(t.numbers) + 1
	}
	return t.numbers[live]
}

// enter returns the lines that make a tab the replay's current one. visits says that the next step gives it a page.
func (r *recorder) enter(tab page.Tab, visits bool) []string {
	t := &r.tabs
	if len(t.numbers) > 0 {
		t.notice(tab.Number)
	}
	number, known := t.numbers[tab.Number]
	if known && number == t.current {
		return nil
	}
	if known {
		t.current = number
		return []string{actions.Step{Args: &actions.Tab{Number: number}}.String()}
	}
	var lines []string
	if len(t.numbers) > 0 {
		lines = []string{actions.Step{Args: &actions.Tab{Action: actions.ModeNew}}.String()}
	}
	t.current = len(t.numbers) + 1
	t.numbers[tab.Number], t.newest = t.current, max(t.newest, tab.Number)
	if !visits && tab.URL != "" && tab.URL != actions.BlankURL {
		lines = append(lines, r.visit(tab.URL)...)
	}
	return lines
}

// address rewrites a URL that a step loads, or else expects. One that holds a token or a secret becomes a secret.
func (r *recorder) address(url actions.Text, loads bool) (actions.Text, []string) {
	address := r.x.ShortURL(url.Value)
	if loads && strings.HasPrefix(address, "/") && r.x.BaseURL() != "" {
		address = actions.JoinBase(r.x.BaseURL(), address)
	}
	safe := redactAddress(address)
	if safe == address && !url.Masked {
		return actions.Text{Value: address}, nil
	}
	if !loads {
		// What comes before the secret is still worth expecting.
		_, path := actions.SplitOrigin(safe)
		path, _, _ = strings.Cut(path, secret.Redacted)
		path, _, _ = strings.Cut(path, "$")
		return actions.Text{Value: path}, nil
	}
	link, comment := r.placeholder("URL", address, safe)
	return link, []string{comment}
}

// redactAddress is Redact for a URL as it may be typed, without a scheme.
func redactAddress(address string) string {
	if actions.HasScheme(address) && !strings.Contains(strings.SplitN(address, "/", 2)[0], "@") {
		return secret.Redact(address)
	}
	return strings.TrimPrefix(secret.Redact("http://"+address), "http://")
}

func (r *recorder) visit(address string) []string {
	replay, comments, _ := r.replayable(actions.Step{Args: &actions.Visit{URL: actions.MaskedText(r.x.Secrets(), address)}})
	return append(r.newComments(comments), replay.String())
}

// leaveErrorPage returns what stands for a step that leaves the browser's error page. A
// replay skips the step that failed, so it never comes to that page.
func (r *recorder) leaveErrorPage(step actions.Step, result *actions.Result, failed bool) (lines []string, replaced bool) {
	address, onErrorPage := r.unloaded[result.Tab]
	back, reload := step.Is[*actions.Back](), step.Is[*actions.Reload]()
	inHistory := back || reload || step.Is[*actions.Forward]()
	switch {
	case failed && result.Error.Kind == page.NavigationFailed && !inHistory:
		r.unloaded[result.Tab] = result.Page.URL
	case failed || !onErrorPage:
	case reload, step.Is[*actions.Click](): // the page has a button that reloads
		delete(r.unloaded, result.Tab)
		return r.visit(address), true
	case inHistory, step.Is[*actions.Visit]():
		delete(r.unloaded, result.Tab)
		return nil, back
	}
	return nil, false
}
