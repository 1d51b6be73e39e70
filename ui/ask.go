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
		a.lab, p.changed = nil, a.list.setFilter
		a.list.filter.editing, a.list.filter.dropping = true, a.mode.kind == dragging
	}
	p.submit = func(string) tea.Cmd { a.list.filter.editing = false; return nil }
	p.cancelled = func() tea.Cmd { p.changed(""); return p.submit("") }
	a.prompt = p.start("")
}

func (a *app) askURL() {
	p := &prompt{label: "Open", hint: "a URL, a host such as localhost:3000, or a file", does: "open"}
	if p.history = slices.Clone(a.addresses); a.page.URL != "" {
		p.history.add(a.browser.ShortURL(a.browser.url()))
	}
	p.history = p.history.scrubbed(a.browser.Scrub)
	p.submit = unlessBlank(func(url string) tea.Cmd {
		a.reader = nil
		step := actions.Step{Verb: "visit", Texts: texts(url)}
		return a.run(stepJob(step), step, func(*actions.Result) tea.Cmd {
			a.addresses.add(url)
			return nil
		})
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
		detail, err := a.browser.tab().Reader.Detail(ctx, e)
		if err == nil && e.Takes == page.TakesNothing && !a.browser.tab().Keyboard.TakesKeys(ctx, e) {
			return func() tea.Cmd {
				return a.refusePrompt(e.String() + " takes no text: click it with " + a.keys.Key(keymap.Click) +
					", or send a key with " + a.keys.Key(keymap.Press))
			}, nil
		}
		return func() tea.Cmd { a.prompt = a.valuePrompt(target, detail); return nil }, err
	})
}

func (a *app) valuePrompt(target actions.Target, detail page.Detail) *prompt {
	e := *target.Element
	p := &prompt{label: e.String() + " =", does: "set"}
	verb := "type"
	p.submit = func(text string) tea.Cmd {
		if verb == "type" && p.hide == nil && text != "" {
			a.values.add(text)
		}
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
	case e.States.Has(page.Secret) || a.browser.Scrub(detail.Value) != detail.Value || a.browser.Secrets().Restore(e).Value != e.Value:
		p.hide, p.hint = bullets, "hidden as you type, and never recorded"
		return p.start("")
	case detail.Range != "":
		p.label = e.String() + " (" + detail.Range + ") ="
	}
	p.history = a.values.scrubbed(a.browser.Scrub)
	return p.start(detail.Value)
}

// copySelector copies the element's best selector, or asks which to copy. It
// goes through the terminal (OSC 52), so it works over ssh too.
func (a *app) copySelector(e page.Element, ask bool) tea.Cmd {
	put := func(selector string) tea.Cmd {
		a.status.set(good, "Copied "+selector)
		return tea.SetClipboard(selector)
	}
	return a.attempt("Ranking selectors", func(ctx context.Context) (then, error) {
		ranked, err := a.browser.tab().Finder.Selectors(ctx, e)
		var choices []choice
		for _, r := range ranked {
			selector := a.browser.Scrub(r.Selector)
			choices = append(choices, choice{selector, selector, r.Basis})
		}
		return func() tea.Cmd {
			switch {
			case len(choices) == 0:
				return a.refusePrompt("No selector matches " + e.String() + " alone")
			case !ask:
				return put(choices[0].value)
			}
			a.prompt = (&prompt{label: "Copy", hint: "choose a selector", does: "copy", offer: among(choices), picks: true, submit: put}).start("")
			return nil
		}, err
	})
}
