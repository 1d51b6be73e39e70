package ui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"dowser/actions"
	"dowser/actions/secret"
	"dowser/session/page"
	"dowser/ui/list"
)

// step opens the prompt that runs steps and tool calls.
func (q *prompts) step() tea.Cmd {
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
	p.submit = unlessBlank(func(text string) tea.Cmd {
		a.layers.close(readerLevel)
		steps, err := actions.ParseScript("", strings.NewReader(text))
		objection := ""
		if err != nil {
			objection = a.browser.Scrub(err.Error())
		} else if len(steps) > 0 {
			objection = renumbered(steps[0], seen, a.elements.Snapshot())
		}
		if objection == "" {
			return q.runTyped(steps)
		}
		for typed := range strings.Lines(text) {
			q.steps.Add(actions.HideSecrets(strings.TrimSpace(typed)))
		}
		return a.input.refuse(objection)
	})
	return a.ask(p, "")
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
func (q *prompts) runTyped(steps []actions.Step) tea.Cmd {
	a := q.app
	if len(steps) == 0 {
		return nil
	}
	step, rest := steps[0], steps[1:]
	if listing, ok := step.Args.(*actions.List); ok {
		a.browser.all.Store(listing.All)
	}
	return a.jobs.run(stepJob(step), step, func(r *actions.Result) tea.Cmd {
		if q.steps.Add(r.Step); r.OK() {
			return q.runTyped(rest)
		}
		if len(rest) > 0 {
			a.status.notice.detail = "(" + page.CountAs(len(rest), "later step was", "later steps were") + " not run)"
		}
		return nil
	})
}
