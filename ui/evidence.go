package ui

import (
	"context"
	"strings"

	tea "charm.land/bubbletea/v2"

	"dowser/actions"
	"dowser/actions/journal"
	"dowser/actions/report"
	"dowser/session/page"
	"dowser/ui/draw"
	"dowser/ui/prompt"
)

// maxCheckText is the most of an element's text that a check quotes.
const maxCheckText = 120

func (q *prompts) noJournal() notice {
	if err := q.app.browser.noJournal; err != nil {
		return refusal("This run has no journal: " + err.Error())
	}
	return notice{}
}

func (q *prompts) note() tea.Cmd { return q.askNote("Note", journal.KindNote) }
func (q *prompts) bug() tea.Cmd  { return q.askNote("Bug", journal.KindBug) }

func (q *prompts) scriptFile() tea.Cmd {
	return q.askFile("Save the script as", "a file's name, or leave it to dowser", q.app.browser.journal.SaveScript)
}

func (q *prompts) reportFile() tea.Cmd {
	return q.askFile("Write the report to", "NAME.html, NAME.md, or leave it to dowser",
		func(name string) (string, error) { return report.Save(q.app.browser.journal.Path(), name) })
}

func (q *prompts) askNote(label string, kind journal.Kind) tea.Cmd {
	a := q.app
	var about *page.Element
	if e, ok := a.target(); ok {
		about = &e
	}
	p := &promptLayer{Label: label, Hint: "what you see; a screenshot goes with it", does: "add"}
	p.submit = unlessBlank(func(text string) tea.Cmd {
		return a.jobs.attempt("Taking a screenshot", func(ctx context.Context) (callback, error) {
			err := a.browser.journal.Note(ctx, kind, text, about)
			return func() tea.Cmd {
				a.status.set(draw.Good, label+" added to the journal")
				a.log.add(logEntry{lead: draw.Line{draw.Warn.Span("✎ "), draw.Dim.Span(label + ": ")}, text: draw.Plain.Span(a.browser.Scrub(text))})
				return nil
			}, err
		})
	})
	return a.ask(p, "")
}

func (q *prompts) askFile(label, hint string, write func(name string) (string, error)) tea.Cmd {
	a := q.app
	p := &promptLayer{Label: label, Hint: hint, does: "write"}
	p.submit = func(name string) tea.Cmd {
		return a.jobs.attempt("Writing", func(context.Context) (callback, error) {
			path, err := write(actions.ExpandHome(strings.TrimSpace(name)))
			return func() tea.Cmd { a.status.set(draw.Good, "Wrote "+fromHome(path)); return nil }, err
		})
	}
	return a.ask(p, "")
}

// expectation offers the checks that hold for the selected element just now.
func (q *prompts) expectation() tea.Cmd {
	a := q.app
	e, selected := a.target()
	target, url := a.pin(e), a.browser.ShortURL(a.browser.url())
	return a.jobs.attempt("Reading the page", func(ctx context.Context) (callback, error) {
		var checks []check
		if selected {
			detail, err := a.browser.tab().Reader.Detail(ctx, e)
			if err != nil {
				return nil, err
			}
			if a.browser.Scrub(detail.Text) != detail.Text {
				detail.Text = "" // cut to a check's length, it could end in half a secret
			}
			checks = checksOf(target, detail)
		}
		checks = append(checks, check{&actions.Expect{Check: actions.ModeURL, Text: actions.Text{Value: url}}, "the URL is " + url})
		return func() tea.Cmd { return q.offerChecks(checks) }, nil
	})
}

// check is an expect step and what it means.
type check struct {
	step    *actions.Expect
	meaning string
}

func checksOf(target actions.Target, detail page.Detail) []check {
	e := *target.Element
	var checks []check
	add := func(kind actions.Mode, meaning, text string) {
		checks = append(checks, check{&actions.Expect{Check: kind, Target: &target, Text: actions.Text{Value: text}}, e.String() + " " + meaning})
	}
	switch {
	case e.States.Has(page.Hidden):
		add(actions.ModeHidden, "is hidden", "")
		return checks
	case e.States.Has(page.Checked):
		add(actions.ModeChecked, "is checked", "")
	case e.Role == "checkbox" || e.Role == "radio" || e.Role == "switch":
		add(actions.ModeUnchecked, "is not checked", "")
	case e.Takes != page.TakesNothing && e.Takes != page.TakesFile && !e.States.Has(page.Secret):
		add(actions.ModeValue, `holds "`+detail.Value+`"`, detail.Value)
	}
	add(actions.ModeVisible, "is visible", "")
	if text := strings.TrimSuffix(page.Shorten(strings.Join(strings.Fields(detail.Text), " "), maxCheckText), "…"); text != "" && e.Takes == page.TakesNothing {
		add(actions.ModeText, `says "`+text+`"`, text)
	}
	add(actions.ModeHidden, "goes away before the timeout", "")
	return checks
}

func (q *prompts) offerChecks(checks []check) tea.Cmd {
	a := q.app
	choices, steps := make([]prompt.Choice, len(checks)), map[string]actions.Args{}
	for i, c := range checks {
		kind := string(c.step.Check)
		choices[i], steps[kind] = prompt.Choice{Value: kind, Label: kind, Note: a.browser.Scrub(c.meaning)}, c.step
	}
	p := &promptLayer{Label: "Expect", Hint: "choose a check to add to the script", does: "add", Offer: prompt.Among(choices), Picks: true}
	p.submit = func(keyword string) tea.Cmd {
		step, known := steps[keyword]
		if !known {
			return a.input.refuse("Choose one of the checks, or write your own after " + a.keys.Key("step"))
		}
		return a.jobs.do(step)
	}
	return a.ask(p, "")
}
