package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"dowser/actions/journal"
	"dowser/session/page"
)

// summary is what a report says, in whichever format.
type summary struct {
	Title       string
	Totals      []string
	Environment []fact
	Notes       []*note
	Steps       []*reproStep
	// Before is what came ahead of the first step.
	Before   reproStep
	Problems []*problem
	// Omitted counts the events that the journal left out.
	Omitted int
	Script  string

	bugs  int
	shots []*shot
	known map[[2]string]*problem
}

type fact struct{ Name, Value string }

type note struct {
	// Label is the note's heading, such as "Bug 2". Notes and bugs are counted apart.
	Label string
	Bug   bool
	Text  string
	URL   string
	// After is the number of the step that the note follows, or 0.
	After int
	Shot  *shot
}

// Anchor is the note's id in the page: bug-2.
func (n *note) Anchor() string { return strings.ToLower(strings.ReplaceAll(n.Label, " ", "-")) }

// reproStep is one of the steps to reproduce, with all that came between it and the next.
type reproStep struct {
	Number   int
	Text     string
	Failure  string
	Outcomes []string
	Problems []*problem
	Gaps     []string
	Notes    []*note
	Shot     *shot
}

// problem is an error or a failed request, however often it came.
type problem struct {
	Kind  string
	Text  string
	Count int
	Steps []int
}

type shot struct {
	*journal.Shot
	// file is the image's name, once it is saved beside a Markdown report.
	file string
}

// Caption says what the picture shows.
func (s *shot) Caption() string {
	if s.Target == "" {
		return "The page at that moment"
	}
	return "Outlined: " + s.Target
}

func summarize(run *journal.Run) *summary {
	const maxTitle = 120
	s := &summary{Script: run.Script(), known: map[[2]string]*problem{}}
	current, address, firstAddress := &s.Before, "", ""
	for i := range run.Entries {
		entry := &run.Entries[i]
		switch entry.Kind {
		case journal.KindStep, journal.KindBegin:
			current = s.addStep(entry, address)
			address = cmp.Or(entry.URL, address)
			firstAddress = cmp.Or(firstAddress, address)
		case journal.KindNote, journal.KindBug:
			s.addNote(current, entry)
		case journal.KindGap:
			current.Gaps = append(current.Gaps, entry.Text)
		case journal.KindEvents:
		default:
			current.Gaps = append(current.Gaps, fmt.Sprintf("the journal has an entry of kind %q, which this dowser does not know", entry.Kind))
		}
		s.Omitted += entry.Omitted
		for _, event := range entry.Events {
			s.addEvent(current, event)
		}
	}
	s.Environment = environment(run, firstAddress)
	s.Title = page.Shorten(cmp.Or(s.Title, "Test of "+cmp.Or(firstAddress, run.Name)), maxTitle)
	s.Totals = []string{page.Count(len(s.Steps), "step"), page.Count(s.bugs, "bug"), page.Count(len(s.Notes)-s.bugs, "note"), page.Count(len(s.Problems), "error")}
	return s
}

func (s *summary) addStep(entry *journal.Entry, addressBefore string) *reproStep {
	st := &reproStep{Number: len(s.Steps) + 1, Text: cmp.Or(entry.Text, entry.Step), Shot: s.addShot(entry.Shot)}
	s.Steps = append(s.Steps, st)
	switch {
	case entry.Error != nil:
		st.Failure = cmp.Or(entry.Error.Message, string(entry.Error.Kind))
	case entry.Kind == journal.KindBegin:
		st.Failure = "the journal ends before this step does"
	}
	if entry.URL != "" && entry.URL != addressBefore && !strings.HasSuffix(st.Text, " "+entry.URL) {
		st.Outcomes = append(st.Outcomes, "Now at "+entry.URL)
	}
	if len(entry.NewText) > 0 && entry.URL == addressBefore {
		st.Outcomes = append(st.Outcomes, "The page shows “"+strings.Join(entry.NewText, "”, “")+"”")
	}
	return st
}

func (s *summary) addNote(to *reproStep, entry *journal.Entry) {
	n := &note{Bug: entry.Kind == journal.KindBug, Text: entry.Text, URL: entry.URL, After: to.Number, Shot: s.addShot(entry.Shot)}
	s.Notes, to.Notes = append(s.Notes, n), append(to.Notes, n)
	if !n.Bug {
		n.Label = fmt.Sprint("Note ", len(s.Notes)-s.bugs)
		return
	}
	s.bugs++
	n.Label = fmt.Sprint("Bug ", s.bugs)
	if s.bugs == 1 {
		s.Title = n.Text // as a tracker would name the report
	}
}

func (s *summary) addShot(from *journal.Shot) *shot {
	if from == nil {
		return nil
	}
	s.shots = append(s.shots, &shot{Shot: from})
	return s.shots[len(s.shots)-1]
}

func (s *summary) addEvent(to *reproStep, event page.Event) {
	switch {
	case event.Problem:
		kind, text := describe(event)
		p := s.known[[2]string{kind, text}]
		if p == nil {
			p = &problem{Kind: kind, Text: text}
			s.known[[2]string{kind, text}], s.Problems = p, append(s.Problems, p)
		}
		if p.Count++; p.Count == 1 || p.Steps[len(p.Steps)-1] != to.Number {
			p.Steps, to.Problems = append(p.Steps, to.Number), append(to.Problems, p)
		}
	case event.Kind == page.EventDownload:
		to.Outcomes = append(to.Outcomes, "Downloaded "+event.Text)
	case event.Kind == page.EventDeclined:
		to.Outcomes = append(to.Outcomes, "Declined: "+event.Text)
	case event.Kind == page.EventDialog:
		to.Outcomes = append(to.Outcomes, "A dialog opens: "+event.Text)
	}
}

func describe(event page.Event) (kind, text string) {
	switch event.Kind {
	case page.EventRequest:
		outcome := event.Text
		if event.Status != 0 {
			outcome = strings.TrimSpace(strconv.Itoa(event.Status) + " " + outcome)
		}
		return "Failed request", strings.TrimSpace(event.Method+" "+event.URL) + " → " + outcome
	case page.EventException:
		kind = "Uncaught exception"
	case page.EventConsole:
		kind = "Console error"
	default:
		kind = "Failed " + string(event.Kind)
	}
	if event.URL != "" && !strings.Contains(event.Text, event.URL) {
		return kind, event.Text + " (" + event.URL + ")"
	}
	return kind, event.Text
}

// Where says when the problem came: 3 times, in steps 2, 5.
func (p *problem) Where() string {
	const most = 8
	var numbers []string
	for _, n := range p.Steps[:min(len(p.Steps), most)] {
		if n > 0 {
			numbers = append(numbers, strconv.Itoa(n))
		}
	}
	where := "steps " + strings.Join(numbers, ", ")
	switch {
	case len(numbers) == 0:
		where = "before step 1"
	case len(numbers) == 1:
		where = "step " + numbers[0]
	case len(p.Steps) > most:
		where += fmt.Sprintf(" and %d more", len(p.Steps)-most)
	}
	if p.Count > 1 {
		return fmt.Sprintf("%s (%d times)", where, p.Count)
	}
	return where
}

func environment(run *journal.Run, address string) []fact {
	length := ""
	if len(run.Entries) > 0 {
		length = max(0, run.Entries[len(run.Entries)-1].Time.Sub(run.Started)).Round(time.Second).String()
	}
	return slices.DeleteFunc([]fact{
		{"First page", address},
		{"Browser", strings.Join(append([]string{run.Browser}, run.Setup...), ", ")},
		{"Viewport", run.Viewport},
		{"System", run.System},
		{"Started", run.Started.Format("2006-01-02 15:04:05 -07:00")},
		{"Length", length},
		{"dowser", run.Dowser},
	}, func(f fact) bool { return f.Value == "" })
}
