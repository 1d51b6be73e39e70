package ui

import (
	"context"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"dowser/actions"
	"dowser/keymap"
	"dowser/session/page"
)

const maxHistory = 500

func texts(values ...string) []actions.Text {
	all := make([]actions.Text, len(values))
	for i, value := range values {
		all[i].Value = value
	}
	return all
}

// unlessBlank makes enter on an empty line do nothing.
func unlessBlank(submit func(string) tea.Cmd) func(string) tea.Cmd {
	return func(text string) tea.Cmd {
		if text = strings.TrimSpace(text); text == "" {
			return nil
		}
		return submit(text)
	}
}

// completing offers what the step language would put after lead.
func completing(lead string) func(string) []choice {
	return func(text string) []choice {
		var choices []choice
		for _, c := range actions.Complete(lead + text) {
			choices = append(choices, choice{strings.TrimPrefix(c.Line, lead), c.Label, c.Summary})
		}
		return choices
	}
}

// completingFiles goes by the last folder alone, since the line is one path, spaces and all.
func completingFiles(text string) []choice {
	var choices []choice
	for _, path := range actions.CompleteFile(text) {
		choices = append(choices, choice{value: path, label: path})
	}
	return choices
}

func (a *app) askFilter() {
	p := &prompt{label: "/", hint: "words to look for", does: "keep the filter", step: a.move}
	if r := a.reader; r != nil {
		p.changed = r.setFilter
	} else {
		a.lab, a.list.filter.editing, p.changed = nil, true, a.list.setFilter
	}
	p.submit = func(string) tea.Cmd { a.list.filter.editing = false; return nil }
	p.cancelled = func() tea.Cmd { p.changed(""); return p.submit("") }
	p.changed("")
	a.prompt = p.start("")
}

func (a *app) askURL() {
	p := &prompt{label: "Open", hint: "a URL, a host such as localhost:3000, or a file", does: "open"}
	if a.page.URL != "" {
		p.history = []string{a.browser.ShortURL(a.page.URL)}
	}
	p.submit = unlessBlank(func(url string) tea.Cmd {
		a.reader = nil
		return a.do(actions.Step{Verb: "visit", Texts: texts(url)})
	})
	a.prompt = p.start("")
}

func (a *app) askKey() {
	p := &prompt{label: "Press", hint: "a key or a chord, such as ctrl+a", does: "send", picks: true}
	p.offer = func(text string) []choice {
		if len([]rune(text)) == 1 { // "a" is a key, and not the start of ArrowDown
			return slices.Concat([]choice{{value: text, label: text}}, completing("press ")(text))
		}
		return completing("press ")(text)
	}
	p.submit = func(key string) tea.Cmd { return a.do(actions.Step{Verb: "press", Texts: texts(key)}) }
	a.prompt = p.start("")
}

// askValue asks for whatever the element takes, starting from what it holds.
func (a *app) askValue(target actions.Target) tea.Cmd {
	e := *target.Element
	return a.attempt("Reading "+e.String(), func(ctx context.Context) (then, error) {
		detail, err := a.browser.tab().Detail(ctx, e)
		return func() tea.Cmd {
			if e.Takes == page.TakesNothing {
				return a.refuse(e.String() + " takes no text: click it with " + a.keys.Key(keymap.Click) +
					", or send a key with " + a.keys.Key(keymap.Press))
			}
			a.prompt = a.valuePrompt(target, detail)
			return nil
		}, err
	})
}

func (a *app) valuePrompt(target actions.Target, detail page.Detail) *prompt {
	e := *target.Element
	p := &prompt{label: e.String() + " =", does: "set", secret: e.States.Has(page.Secret)}
	verb := "type"
	p.submit = func(text string) tea.Cmd {
		return a.do(actions.Step{Verb: verb, Targets: []actions.Target{target}, Texts: texts(text)})
	}
	switch {
	case e.Takes == page.TakesFile:
		verb, p.hint, p.offer, p.submit = "upload", "a file's path", completingFiles, unlessBlank(p.submit)
		return p.start("")
	case e.Takes == page.TakesOption:
		options := make([]choice, len(detail.Options))
		for i, option := range detail.Options {
			options[i] = choice{value: option, label: option}
		}
		verb, p.hint, p.does, p.offer, p.picks = "select", "type to narrow the options", "choose", among(options), true
		p.start("").highlight(max(slices.Index(detail.Options, e.Value), 0))
		return p
	case p.secret || a.browser.Scrub(detail.Value) != detail.Value:
		p.secret, p.hint = true, "hidden as you type, and never recorded"
		return p.start("")
	case detail.Range != "":
		p.label = e.String() + " (" + detail.Range + ") ="
	}
	return p.start(detail.Value)
}

func (a *app) askStep() {
	p := &prompt{label: ":", hint: "a step or a tool call", does: "run", offer: completing("")}
	seen := a.list.snap
	for _, earlier := range a.history {
		p.history = append(p.history, a.browser.Scrub(earlier))
	}
	p.submit = unlessBlank(func(text string) tea.Cmd {
		a.reader = nil
		steps, err := actions.ParseScript("", strings.NewReader(text))
		if err != nil {
			for typed := range strings.Lines(text) {
				a.remember(actions.HideSecrets(strings.TrimSpace(typed)))
			}
			return a.refuse(a.browser.Scrub(err.Error()))
		}
		if len(steps) > 0 {
			if objection := renumbered(steps[0], seen, a.list.snap); objection != "" {
				return a.refuse(objection)
			}
		}
		return a.runTyped(steps)
	})
	a.prompt = p.start("")
}

// renumbered objects to a step if the page gave one of its numbers to another
// element while it was being typed: there is no telling which the user meant.
func renumbered(step actions.Step, before, now *page.Snapshot) string {
	targets := step.Targets
	if index, ok := step.Args["element_index"].(float64); ok {
		targets = []actions.Target{actions.Number(int(index))}
	}
	for _, t := range targets {
		if t.Selector == "" && t.Index >= 0 && t.Index < min(len(before.Elements), len(now.Elements)) {
			if was, is := before.Elements[t.Index], now.Elements[t.Index]; !sameLabel(was, is) {
				return "The page renumbered while you typed: " + was.String() + " is now " + is.String() + ". Nothing was done"
			}
		}
	}
	return ""
}

// runTyped runs steps until one fails. The history keeps their echo, which holds no secret.
func (a *app) runTyped(steps []actions.Step) tea.Cmd {
	if len(steps) == 0 {
		return nil
	}
	if steps[0].Verb == "list" {
		a.browser.all.Store(steps[0].Mode == actions.ModeAll)
	}
	return a.run(stepJob(steps[0]), steps[0], func(r *actions.Result) tea.Cmd {
		if a.remember(r.Step); !r.OK() {
			return nil
		}
		return a.runTyped(steps[1:])
	})
}

func (a *app) remember(step string) {
	a.history = append(slices.DeleteFunc(a.history, func(earlier string) bool { return earlier == step }), step)
	a.history = a.history[max(len(a.history)-maxHistory, 0):]
}

// copySelector copies the element's best selector, or asks which to copy. It
// goes through the terminal (OSC 52), so it works over ssh too.
func (a *app) copySelector(e page.Element, ask bool) tea.Cmd {
	put := func(selector string) tea.Cmd {
		a.status.set(good, "Copied "+selector)
		return tea.SetClipboard(selector)
	}
	return a.attempt("Ranking selectors", func(ctx context.Context) (then, error) {
		ranked, err := a.browser.tab().Selectors(ctx, e)
		var choices []choice
		for _, r := range ranked {
			selector := a.browser.Scrub(r.Selector)
			choices = append(choices, choice{selector, selector, r.Basis})
		}
		return func() tea.Cmd {
			switch {
			case len(choices) == 0:
				return a.refuse("No selector matches " + e.String() + " alone")
			case !ask:
				return put(choices[0].value)
			}
			a.prompt = (&prompt{label: "Copy", hint: "choose a selector", does: "copy", offer: among(choices), picks: true, submit: put}).start("")
			return nil
		}, err
	})
}
