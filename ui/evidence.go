package ui

import (
	"context"
	"strings"

	tea "charm.land/bubbletea/v2"

	"dowser/actions"
	"dowser/actions/journal"
	"dowser/actions/report"
	"dowser/keymap"
	"dowser/session/page"
)

// keepEvidence does the commands that add to the journal or write it out.
func (a *app) keepEvidence(command keymap.Command) tea.Cmd {
	j := a.browser.journal
	switch {
	case command == keymap.Expect:
		return a.askExpectation()
	case j == nil:
		return a.refusePrompt("This run has no journal: " + a.browser.noJournal.Error())
	case command == keymap.Note:
		a.askNote("Note", journal.KindNote)
	case command == keymap.Bug:
		a.askNote("Bug", journal.KindBug)
	case command == keymap.Save:
		a.askFile("Save the script as", "a file's name, or leave it to dowser", j.SaveScript)
	default:
		a.askFile("Write the report to", "NAME.html, NAME.md, or leave it to dowser",
			func(name string) (string, error) { return report.Save(j.Path(), name) })
	}
	return nil
}

func (a *app) askNote(label string, kind journal.Kind) {
	var about *page.Element
	if e, ok := a.target(); ok {
		about = &e
	}
	p := &prompt{label: label, hint: "what you see; a screenshot goes with it", does: "add"}
	p.submit = unlessBlank(func(text string) tea.Cmd {
		return a.attempt("Taking a screenshot", func(ctx context.Context) (then, error) {
			err := a.browser.journal.Note(ctx, kind, text, about)
			return func() tea.Cmd {
				a.status.set(good, label+" added to the journal")
				a.log.add(logEntry{head: paragraph{line{{warn, "✎ "}, {dim, label + ": "}}, span{plain, a.browser.Scrub(text)}}})
				return nil
			}, err
		})
	})
	a.prompt = p.start("")
}

func (a *app) askFile(label, hint string, write func(name string) (string, error)) {
	p := &prompt{label: label, hint: hint, does: "write"}
	p.submit = func(name string) tea.Cmd {
		return a.attempt("Writing", func(context.Context) (then, error) {
			path, err := write(actions.ExpandHome(strings.TrimSpace(name)))
			return func() tea.Cmd { a.status.set(good, "Wrote "+fromHome(path)); return nil }, err
		})
	}
	a.prompt = p.start("")
}

// askExpectation offers the checks that hold for the selected element just now.
func (a *app) askExpectation() tea.Cmd {
	e, selected := a.target()
	target, url := a.pin(e), a.browser.ShortURL(a.browser.url())
	return a.attempt("Reading the page", func(ctx context.Context) (then, error) {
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
		checks = append(checks, check{actions.Step{Verb: "expect", Mode: actions.ModeURL, Texts: texts(url)}, "the URL is " + url})
		return func() tea.Cmd { a.offerChecks(checks); return nil }, nil
	})
}

// check is an expect step and what it means.
type check struct {
	step    actions.Step
	meaning string
}

func checksOf(target actions.Target, detail page.Detail) []check {
	e := *target.Element
	var checks []check
	add := func(keyword, meaning string, values ...string) {
		step := stepOn("expect", keyword, target)
		step.Texts = texts(values...)
		checks = append(checks, check{step, e.String() + " " + meaning})
	}
	switch {
	case e.States.Has(page.Hidden):
		add(actions.ModeHidden, "is hidden")
		return checks
	case e.States.Has(page.Checked):
		add(actions.ModeChecked, "is checked")
	case e.Role == "checkbox" || e.Role == "radio" || e.Role == "switch":
		add(actions.ModeUnchecked, "is not checked")
	case e.Takes != page.TakesNothing && e.Takes != page.TakesFile && !e.States.Has(page.Secret):
		add(actions.ModeValue, `holds "`+detail.Value+`"`, detail.Value)
	}
	add(actions.ModeVisible, "is visible")
	if text := strings.TrimSuffix(page.Shorten(strings.Join(strings.Fields(detail.Text), " "), 120), "…"); text != "" && e.Takes == page.TakesNothing {
		add(actions.ModeText, `says "`+text+`"`, text)
	}
	add(actions.ModeHidden, "goes away before the timeout")
	return checks
}

func (a *app) offerChecks(checks []check) {
	choices, steps := make([]choice, len(checks)), map[string]actions.Step{}
	for i, c := range checks {
		choices[i], steps[c.step.Mode] = choice{c.step.Mode, c.step.Mode, a.browser.Scrub(c.meaning)}, c.step
	}
	p := &prompt{label: "Expect", hint: "choose a check to add to the script", does: "add", offer: among(choices), picks: true}
	p.submit = func(keyword string) tea.Cmd {
		step, known := steps[keyword]
		if !known {
			return a.refuse("Choose one of the checks, or write your own after " + a.keys.Key(keymap.Step))
		}
		return a.do(step)
	}
	a.prompt = p.start("")
}
