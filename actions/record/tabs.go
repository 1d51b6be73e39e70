package record

import (
	"dowser/actions"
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

// notice numbers the tabs that have opened, which will open in a replay too.
func (t *replayTabs) notice(open []page.Tab) {
	for _, tab := range open {
		for t.newest < tab.Number {
			t.newest++
			t.numbers[t.newest] = len(t.numbers) + 1
		}
	}
}

// changed follows a step that opened or closed the given tab.
func (t *replayTabs) changed(action actions.Mode, live int) {
	if t.current = 0; action == actions.ModeNew {
		t.notice([]page.Tab{{Number: live}})
		t.current = t.numbers[live]
	}
}

func (r *recorder) tab(number int) page.Tab {
	for _, tab := range r.x.Session().Tabs() {
		if tab.Number == number {
			return tab
		}
	}
	return page.Tab{Number: number}
}

// enter returns the lines that make a tab the replay's current one. visits says that the next step gives it a page.
func (r *recorder) enter(tab page.Tab, visits bool) []string {
	t := &r.tabs
	if len(t.numbers) > 0 {
		t.notice([]page.Tab{tab})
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
