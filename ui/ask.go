package ui

import (
	"context"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"dowser/actions"
	"dowser/session/page"
	"dowser/ui/draw"
	"dowser/ui/prompt"
)

// prompts opens the prompts of the commands that need text. It owns what up recalls at them.
type prompts struct {
	app *app
	// These are the steps run, the URLs opened and the text typed into fields.
	steps, addresses, values prompt.History
}

func verbName(args actions.Args) string { return actions.Step{Args: args}.Verb().Name }

// completing offers what the step language would put after lead.
func completing(lead string) func(string) []prompt.Choice {
	return func(text string) []prompt.Choice {
		var choices []prompt.Choice
		for _, c := range actions.Complete(lead + text) {
			choices = append(choices, prompt.Choice{Value: strings.TrimPrefix(c.Line, lead), Label: c.Label, Note: c.Summary})
		}
		return choices
	}
}

// completingFiles takes the whole line for one path, spaces and all.
func completingFiles(text string) []prompt.Choice {
	return prompt.Choices(actions.CompleteFile(text)...)
}

func (q *prompts) url() tea.Cmd {
	a := q.app
	p := &promptLayer{Label: "Open", Hint: "a URL, a host such as localhost:3000, or a file", does: "open"}
	if p.History = slices.Clone(q.addresses); a.page.URL != "" {
		p.History.Add(a.browser.ShortURL(a.browser.url()))
	}
	p.History = p.History.WithoutSecrets(a.browser.Scrub)
	p.submit = unlessBlank(func(url string) tea.Cmd {
		a.layers.close(readerLevel)
		step := actions.VisitStep(url)
		return a.jobs.run(stepJob(step), step, func(*actions.Result) tea.Cmd {
			q.addresses.Add(url)
			return nil
		})
	})
	return a.ask(p, "")
}

func (q *prompts) key() tea.Cmd {
	a := q.app
	p := &promptLayer{Label: "Press", Hint: "a key or a chord, such as ctrl+a", does: "send", Picks: true}
	keyNames := completing(verbName(&actions.Press{}) + " ")
	p.Offer = func(text string) []prompt.Choice {
		if len([]rune(text)) == 1 { // "a" is a key, and not the start of ArrowDown
			return slices.Concat(prompt.Choices(text), keyNames(text))
		}
		return keyNames(text)
	}
	p.submit = func(key string) tea.Cmd { return a.jobs.do(&actions.Press{Key: actions.Text{Value: key}}) }
	return a.ask(p, "")
}

// value asks for whatever the element takes, starting from what it holds.
func (q *prompts) value(target actions.Target) tea.Cmd {
	a := q.app
	a.layers.close(gestureLevel)
	e := *target.Element
	return a.jobs.attempt("Reading "+e.String(), func(ctx context.Context) (callback, error) {
		detail, err := a.browser.tab().Reader.Detail(ctx, e)
		if err == nil && e.Takes == page.TakesNothing && !a.browser.tab().Keyboard.TakesKeys(ctx, e) {
			return func() tea.Cmd {
				return a.input.refusePrompt(e.String() + " takes no text: click it with " + a.keys.Key("click") +
					", or send a key with " + a.keys.Key("press"))
			}, nil
		}
		return func() tea.Cmd { return q.askValue(target, detail) }, err
	})
}

func (q *prompts) askValue(target actions.Target, detail page.Detail) tea.Cmd {
	a := q.app
	e := *target.Element
	p := &promptLayer{Label: e.String() + " =", does: "set"}
	p.submit = func(text string) tea.Cmd {
		if p.Hide == nil && text != "" {
			q.values.Add(text)
		}
		return a.jobs.do(&actions.Type{Target: target, Text: actions.Text{Value: text}})
	}
	switch {
	case e.Takes == page.TakesFile:
		p.Hint, p.Offer = "a file's path", completingFiles
		p.submit = unlessBlank(func(path string) tea.Cmd {
			return a.jobs.do(&actions.Upload{Target: target, Files: []actions.Text{{Value: path}}})
		})
		return a.ask(p, "")
	case e.Takes == page.TakesOption:
		p.submit = func(option string) tea.Cmd {
			return a.jobs.do(&actions.Select{Target: target, Options: []actions.Text{{Value: option}}})
		}
		p.Hint, p.does, p.Offer, p.Picks = "type to narrow the options", "choose", prompt.Among(prompt.Choices(detail.Options...)), true
		a.ask(p, "")
		p.Highlight(max(slices.Index(detail.Options, e.Value), 0))
		return nil
	case e.States.Has(page.Secret) || a.browser.Scrub(detail.Value) != detail.Value || a.browser.Secrets().Restore(e).Value != e.Value:
		p.Hide, p.Hint = prompt.Bullets, "hidden as you type, and never recorded"
		return a.ask(p, "")
	case detail.Range != "":
		p.Label = e.String() + " (" + detail.Range + ") ="
	}
	p.History = q.values.WithoutSecrets(a.browser.Scrub)
	return a.ask(p, detail.Value)
}

func (q *prompts) copyBest(t actions.Target) tea.Cmd  { return q.copySelector(t, false) }
func (q *prompts) copyOther(t actions.Target) tea.Cmd { return q.copySelector(t, true) }

// copySelector copies the element's best selector, or asks which to copy. It
// goes through the terminal (OSC 52), so it works over ssh too.
func (q *prompts) copySelector(target actions.Target, ask bool) tea.Cmd {
	a, e := q.app, *target.Element
	put := func(selector string) tea.Cmd {
		a.status.set(draw.Good, "Copied "+selector)
		return tea.SetClipboard(selector)
	}
	return a.jobs.attempt("Ranking selectors", func(ctx context.Context) (callback, error) {
		ranked, err := a.browser.tab().Finder.Selectors(ctx, e)
		var choices []prompt.Choice
		for _, r := range ranked {
			selector := a.browser.Scrub(r.Selector)
			choices = append(choices, prompt.Choice{Value: selector, Label: selector, Note: r.Basis})
		}
		return func() tea.Cmd {
			switch {
			case len(choices) == 0:
				return a.input.refusePrompt("No selector matches " + e.String() + " alone")
			case !ask:
				return put(choices[0].Value)
			}
			return a.ask(&promptLayer{Label: "Copy", Hint: "choose a selector", does: "copy", Offer: prompt.Among(choices), Picks: true, submit: put}, "")
		}, err
	})
}
