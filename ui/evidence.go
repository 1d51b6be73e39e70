package ui

import (
	"context"
	"strings"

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

func (q *prompts) note() { q.askNote("Note", journal.KindNote) }
func (q *prompts) bug()  { q.askNote("Bug", journal.KindBug) }

func (q *prompts) scriptFile() {
	q.askFile("Save the script as", "a file's name, or leave it to dowser", q.app.browser.journal.SaveScript)
}

func (q *prompts) reportFile() {
	q.askFile("Write the report to", "NAME.html, NAME.md, or leave it to dowser",
		func(name string) (string, error) { return report.Save(q.app.browser.journal.Path(), name) })
}

func (q *prompts) askNote(label string, kind journal.Kind) {
	a := q.app
	var about *page.Element
	if e, ok := a.target(); ok {
		about = &e
	}
	p := &promptLayer{Label: label, Hint: "what you see; a screenshot goes with it", does: "add"}
	p.submit = unlessBlank(func(text string) {
		a.jobs.attempt("Taking a screenshot", func(ctx context.Context) (callback, error) {
			err := a.browser.journal.Note(ctx, kind, text, about)
			return func() {
				a.status.set(draw.Good, label+" added to the journal")
				a.log.add(logEntry{summary: draw.Line{draw.Warn.Span("✎ "), draw.Dim.Span(label + ": "), draw.Plain.Span(a.browser.Scrub(text))}})
			}, err
		})
	})
	a.ask(p, "")
}

func (q *prompts) askFile(label, hint string, write func(name string) (string, error)) {
	a := q.app
	p := &promptLayer{Label: label, Hint: hint, does: "write"}
	p.submit = func(name string) {
		a.jobs.attempt("Writing", func(context.Context) (callback, error) {
			path, err := write(actions.ExpandHome(strings.TrimSpace(name)))
			return func() { a.status.set(draw.Good, "Wrote "+fromHome(path)) }, err
		})
	}
	a.ask(p, "")
}

// expectation offers the checks that hold for the selected element just now, and one of the URL.
func (q *prompts) expectation() {
	a := q.app
	e, selected := a.target()
	target, url := a.pin(e), a.browser.ShortURL(a.browser.url())
	var choices []prompt.Choice
	checks := map[string]*actions.Expect{}
	offer := func(kind actions.Mode, on *actions.Target, text, meaning string) {
		checks[string(kind)] = &actions.Expect{Check: kind, Target: on, Text: actions.Text{Value: text}}
		choices = append(choices, prompt.Choice{Value: string(kind), Label: string(kind), Note: a.browser.Scrub(meaning)})
	}
	p := &promptLayer{Label: "Expect", Hint: "choose a check to add to the script", does: "add", Picks: true}
	p.submit = func(kind string) {
		if check, known := checks[kind]; known {
			a.jobs.do(check)
		} else {
			a.input.refuse("Choose one of the checks, or write your own after " + a.keys.Key("step"))
		}
	}
	a.jobs.attempt("Reading the page", func(ctx context.Context) (callback, error) {
		if selected {
			detail, err := a.browser.tab().Reader.Detail(ctx, e)
			if err != nil {
				return nil, err
			}
			if a.browser.Scrub(detail.Text) != detail.Text {
				detail.Text = "" // cut to a check's length, it could end in half a secret
			}
			eachCheck(e, detail, func(kind actions.Mode, meaning, text string) { offer(kind, &target, text, e.String()+" "+meaning) })
		}
		offer(actions.ModeURL, nil, url, "the URL is "+url)
		p.Offer = prompt.Among(choices)
		return func() { a.ask(p, "") }, nil
	})
}

func eachCheck(e page.Element, detail page.Detail, add func(kind actions.Mode, meaning, text string)) {
	switch {
	case e.States.Has(page.Hidden):
		add(actions.ModeHidden, "is hidden", "")
		return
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
}
