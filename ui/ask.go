package ui

import (
	"context"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"dowser/actions"
	"dowser/actions/secret"
	"dowser/session/page"
	"dowser/ui/draw"
	"dowser/ui/list"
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

func (q *prompts) url() {
	a := q.app
	p := &promptLayer{Label: "Open", Hint: "a URL, a host such as localhost:3000, or a file", does: "open"}
	if p.History = slices.Clone(q.addresses); a.page.URL != "" {
		p.History.Add(a.browser.ShortURL(a.browser.url()))
	}
	p.History = p.History.WithoutSecrets(a.browser.Scrub)
	p.submit = unlessBlank(func(url string) {
		a.layers.close(readerLevel)
		step := actions.VisitStep(url)
		a.jobs.run(stepJob(step), step, func(*actions.Result) {
			q.addresses.Add(url)
		})
	})
	a.ask(p, "")
}

func (q *prompts) key() {
	a := q.app
	p := &promptLayer{Label: "Press", Hint: "a key or a chord, such as ctrl+a", does: "send", Picks: true}
	keyNames := completing(verbName(&actions.Press{}) + " ")
	p.Offer = func(text string) []prompt.Choice {
		if len([]rune(text)) == 1 { // "a" is a key, and not the start of ArrowDown
			return slices.Concat(prompt.Choices(text), keyNames(text))
		}
		return keyNames(text)
	}
	p.submit = func(key string) { a.jobs.do(&actions.Press{Key: actions.Text{Value: key}}) }
	a.ask(p, "")
}

// value asks for whatever the element takes, starting from what it holds.
func (q *prompts) value(target actions.Target) {
	a := q.app
	a.endGesture()
	e := *target.Element
	a.jobs.attempt("Reading "+e.String(), func(ctx context.Context) (callback, error) {
		detail, err := a.browser.tab().Reader.Detail(ctx, e)
		if err == nil && e.Takes == page.TakesNothing && !a.browser.tab().Keyboard.TakesKeys(ctx, e) {
			return func() {
				a.input.refusePrompt(e.String() + " takes no text: click it with " + a.keys.Key("click") +
					", or send a key with " + a.keys.Key("press"))
			}, nil
		}
		return func() { q.askValue(target, detail) }, err
	})
}

func (q *prompts) askValue(target actions.Target, detail page.Detail) {
	a := q.app
	e := *target.Element
	p := &promptLayer{Label: e.String() + " =", does: "set"}
	p.submit = func(text string) {
		if p.Hide == nil && text != "" {
			q.values.Add(text)
		}
		a.jobs.do(&actions.Type{Target: target, Text: actions.Text{Value: text}})
	}
	switch {
	case e.Takes == page.TakesFile:
		p.Hint, p.Offer = "a file's path", completingFiles
		p.submit = unlessBlank(func(path string) {
			a.jobs.do(&actions.Upload{Target: target, Files: []actions.Text{{Value: path}}})
		})
		a.ask(p, "")
	case e.Takes == page.TakesOption:
		p.submit = func(option string) {
			a.jobs.do(&actions.Select{Target: target, Options: []actions.Text{{Value: option}}})
		}
		p.Hint, p.does, p.Offer, p.Picks = "type to narrow the options", "choose", prompt.Among(prompt.Choices(detail.Options...)), true
		a.ask(p, "")
		p.Highlight(max(slices.Index(detail.Options, e.Value), 0))
	case e.States.Has(page.Secret) || a.browser.Scrub(detail.Value) != detail.Value || a.browser.Secrets().Restore(e).Value != e.Value:
		p.Hide, p.Hint = prompt.Bullets, "hidden as you type, and never recorded"
		a.ask(p, "")
	default:
		if p.History = q.values.WithoutSecrets(a.browser.Scrub); detail.Range != "" {
			p.Label = e.String() + " (" + detail.Range + ") ="
		}
		a.ask(p, detail.Value)
	}
}

func (q *prompts) copyBest(t actions.Target)  { q.copySelector(t, false) }
func (q *prompts) copyOther(t actions.Target) { q.copySelector(t, true) }

// copySelector copies the element's best selector, or asks which to copy. It
// goes through the terminal (OSC 52), so it works over ssh too.
func (q *prompts) copySelector(target actions.Target, ask bool) {
	a, e := q.app, *target.Element
	put := func(selector string) {
		a.status.set(draw.Good, "Copied "+selector)
		a.emit(tea.SetClipboard(selector))
	}
	a.jobs.attempt("Ranking selectors", func(ctx context.Context) (callback, error) {
		ranked, err := a.browser.tab().Finder.Selectors(ctx, e)
		var choices []prompt.Choice
		for _, r := range ranked {
			selector := a.browser.Scrub(r.Selector)
			choices = append(choices, prompt.Choice{Value: selector, Label: selector, Note: r.Basis})
		}
		return func() {
			switch {
			case len(choices) == 0:
				a.input.refusePrompt("No selector matches " + e.String() + " alone")
			case !ask:
				put(choices[0].Value)
			default:
				a.ask(&promptLayer{Label: "Copy", Hint: "choose a selector", does: "copy", Offer: prompt.Among(choices), Picks: true, submit: put}, "")
			}
		}, err
	})
}

// step opens the prompt that runs steps and tool calls.
func (q *prompts) step() {
	a := q.app
	seen, dialog := a.elements.Snapshot(), a.page.Dialog
	p := &promptLayer{Label: ":", Hint: "a step or a tool call", does: "run", Offer: completing(""), History: q.steps.WithoutSecrets(a.browser.Scrub)}
	p.Hide = func(text string) string {
		lines := strings.Split(text, "\n")
		for i, typed := range lines {
			if holdsSecret(typed, seen, dialog) {
				lines[i] = actions.HideSecrets(typed)
			}
		}
		return strings.Join(lines, "\n")
	}
	p.submit = unlessBlank(func(text string) {
		a.layers.close(readerLevel)
		steps, err := actions.ParseScript("", strings.NewReader(text))
		objection := ""
		if err != nil {
			objection = a.browser.Scrub(err.Error())
		} else if len(steps) > 0 {
			objection = renumbered(steps[0], seen, a.elements.Snapshot())
		}
		if objection == "" {
			q.runTyped(steps)
			return
		}
		for typed := range strings.Lines(text) {
			q.steps.Add(actions.HideSecrets(strings.TrimSpace(typed)))
		}
		a.input.refuse(objection)
	})
	a.ask(p, "")
}

// numbersIn returns the element numbers that a step or a tool call goes by.
func numbersIn(step actions.Step) []int {
	var numbers []int
	for _, t := range step.Targets() {
		if t.Selector == "" {
			numbers = append(numbers, t.Index)
		}
	}
	return numbers
}

// holdsSecret reports whether a line, which may be half typed, gives text to
// a secret field or question. A selector may stand for any field of the page.
func holdsSecret(typed string, rows *page.Snapshot, dialog *page.Dialog) bool {
	for _, ending := range []string{"", `"`, `'`, `)`, `")`, `')`} {
		step, err := actions.Parse(typed + ending)
		if err != nil {
			continue
		}
		if step.Is[*actions.Dialog]() {
			return dialog != nil && secret.AsksFor(dialog.Message)
		}
		numbers := numbersIn(step)
		return step.Is[*actions.Auth]() || slices.ContainsFunc(rows.Elements, func(e page.Element) bool {
			return e.States.Has(page.Secret) && (len(numbers) == 0 || numbers[0] == e.Index)
		})
	}
	return false
}

// renumbered objects to a step if the page gave one of its numbers to another
// element while it was being typed: there is no telling which the user meant.
func renumbered(step actions.Step, before, now *page.Snapshot) string {
	for _, n := range numbersIn(step) {
		if n >= 0 && n < min(len(before.Elements), len(now.Elements)) && !list.SameLabel(before.Elements[n], now.Elements[n]) {
			return "The page renumbered while you typed: " + before.Elements[n].String() + " is now " + now.Elements[n].String() + ". Nothing was done"
		}
	}
	return ""
}

// runTyped runs steps until one fails. The history keeps their echo, which holds no secret.
func (q *prompts) runTyped(steps []actions.Step) {
	a := q.app
	if len(steps) == 0 {
		return
	}
	step, rest := steps[0], steps[1:]
	if listing, ok := step.Args.(*actions.List); ok {
		a.browser.all.Store(listing.All)
	}
	a.jobs.run(stepJob(step), step, func(r *actions.Result) {
		if q.steps.Add(r.Step); r.OK() {
			q.runTyped(rest)
		} else if len(rest) > 0 {
			a.status.notice.detail = "(" + page.CountAs(len(rest), "later step was", "later steps were") + " not run)"
		}
	})
}
