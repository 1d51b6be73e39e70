package ui

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"dowser/actions"
	"dowser/keymap"
	"dowser/session/page"
)

// These leave the list most of a small screen; the log has the whole text.
const (
	maxNoticeLines = 5
	maxNoticeURL   = 48
)

// status is what the lines under the panes have to say.
type status struct {
	notice notice
	// dropped counts the keys that the failure in the notice took with it.
	dropped int
	// problems are the page's exceptions, errors and failed requests since the
	// last action, or since the log was opened: the latest, and how many.
	problems *problems
	// news is the latest download, or action by hand in the browser's window.
	news paragraph
	// lateText is what the page has said by itself since the last action.
	lateText string
	// origin is the page's when the last action began.
	origin string
}

type problems struct {
	latest string
	count  int
}

type notice struct {
	tone         tone
	text, detail string
	// more are further lines: a selector's matches, the tabs.
	more []string
	// unsettled is set if the step ended with work still running.
	unsettled bool
}

func (s *status) set(t tone, text string) { s.notice, s.dropped = notice{tone: t, text: text}, 0 }

func (s *status) beginAction(url string) {
	s.problems, s.news, s.lateText = nil, paragraph{}, ""
	s.origin, _ = actions.SplitOrigin(url)
}

// result shows how a step went. A new URL on the same site is given by its path, to leave room for the rest.
func (s *status) result(r *actions.Result, shortURL func(string) string) {
	brief := *r
	if origin, path := actions.SplitOrigin(r.Diff.URL); origin == s.origin && path != "" {
		brief.Diff.URL = path
	}
	brief.Diff.URL = page.Shorten(shortURL(brief.Diff.URL), maxNoticeURL)
	s.notice, s.dropped = noticeOf(&brief), 0
}

// noticeOf says what a step hit and what changed, or why it failed.
func noticeOf(r *actions.Result) notice {
	if !r.OK() {
		n := notice{tone: bad, text: r.Error.Message, more: r.Details}
		if r.Error.Kind != page.Cancelled {
			n.text = string(r.Error.Kind) + ": " + n.text
		}
		return n
	}
	n := notice{tone: good, text: r.Message, more: r.Details}
	if verb, _ := actions.Lookup(r.Source.Verb); !verb.Passive {
		n.detail = r.Summary()
	}
	if pending := r.Settling.Pending; len(pending) > 0 {
		n.tone, n.unsettled, n.detail = warn, true, apart("still busy: "+strings.Join(pending, ", "), n.detail)
	}
	n.detail = apart(n.detail, elapsed(r.Duration))
	return n
}

// apart joins two remarks, of which either may be empty.
func apart(first, second string) string { return strings.TrimSpace(first + "   " + second) }

func elapsed(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%d ms", d.Milliseconds())
	}
	return fmt.Sprintf("%.1f s", d.Seconds())
}

func (s *status) flag(events []page.Event) {
	for _, event := range events {
		switch {
		case event.Problem:
			if s.problems == nil {
				s.problems = &problems{}
			}
			s.problems.latest = actions.EventLine(event)
			s.problems.count++
		case event.Kind == page.EventDownload:
			event.Text = fromHome(event.Text)
			s.news = paragraph{line{{good, " ↓ "}}, span{plain, actions.EventLine(event)}}
		case event.Kind == page.EventDeclined:
			s.news = paragraph{sign(warn), span{plain, actions.EventLine(event)}}
		case event.Kind == page.EventManual:
			s.news = paragraph{sign(dim), span{plain, "By hand, a gap in the journal: " + event.Text}}
		}
	}
}

// overhear notes text that no step has reported, such as a late toast. A clock or a counter is no news.
func (s *status) overhear(d page.Diff) {
	if len(d.NewText) == 0 {
		return
	}
	came := strings.Join(d.NewText, " · ")
	if !sameButForDigits(came, strings.Join(d.GoneText, " · ")) {
		s.lateText = page.Shorten(came, page.MaxText)
	}
}

func sign(t tone) line {
	return line{{t, map[tone]string{good: " ✓ ", bad: " ✗ ", warn: " ! ", dim: " · ", plain: " "}[t]}}
}

func (n notice) lines(t *theme, width int) []line {
	words := plain
	if n.tone == dim {
		words = dim
	}
	var lines []line
	for i, text := range append(strings.Split(n.text, "\n"), n.more...) {
		if i > maxNoticeLines {
			break
		}
		lead := sign(n.tone)
		if i > 0 {
			lead = line{{plain, "   "}}
		}
		lines = append(lines, t.wrap(width-1, paragraph{lead, span{words, text}})...)
		if last := len(lines) - 1; i == 0 && n.detail != "" {
			if joined := slices.Concat(lines[last], line{{dim, "   " + n.detail}}); t.width(joined) < width {
				lines[last] = joined
			} else {
				lines = append(lines, atMost(t.wrap(width-3, paragraph{line{{plain, "   "}}, span{dim, n.detail}}), 2)...)
			}
		}
	}
	return atMost(lines, maxNoticeLines)
}

func spinner() string {
	frames := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	return string(frames[time.Now().UnixMilli()/spinInterval.Milliseconds()%int64(len(frames))])
}

// statusLines are the lines between the panes and the prompt or footer.
func (a *app) statusLines() []line {
	t, width := a.theme, a.screen.w
	lines := a.standingWarnings()
	switch n := a.input.number; {
	case a.job != nil && (a.job.shown || a.browser == nil):
		lines = append(lines, a.jobLines()...)
	case a.prompt != nil && a.dialog == nil:
	case n != nil && n.objection != "" && !a.list.selected:
		lines = append(lines, notice{tone: warn, text: n.objection}.lines(t, width)...)
	case n != nil:
		lines = append(lines, line{{accent, " Number " + n.digits}, {dim, "  another digit, or a key to act"}})
	case a.agent.running != "":
		lines = append(lines, line{{accent, " " + spinner() + " agent: "}, {plain, a.agent.running}})
	case a.status.notice.text != "" || a.mode.kind == choosing:
		shown := a.status.notice
		if a.status.dropped > 0 {
			shown.detail = apart(shown.detail, "("+count(a.status.dropped, "key", "keys")+" typed ahead dropped)")
		}
		lines = append(lines, shown.lines(t, width)...)
	}
	if banner := a.mode.banner(); banner != nil {
		lines = append(lines, append(line{{plain, " "}}, banner...))
	}
	return lines
}

// standingWarnings hold until their cause is gone, whatever else the status says.
func (a *app) standingWarnings() []line {
	var lines []line
	if a.page.Limit != "" {
		lines = atMost(a.theme.wrap(a.screen.w-1, paragraph{sign(warn), span{warn, a.page.Limit}}), 2)
	}
	if err := a.browser.journalFault(); err != nil {
		lines = append(lines, append(sign(warn), span{warn, "Steps are not being journalled: " + err.Error()}))
	}
	if a.status.lateText != "" {
		lines = append(lines, append(sign(dim), span{dim, "The page added: "}, span{plain, a.status.lateText}))
	}
	if a.status.news.text != "" {
		lines = append(lines, a.theme.wrap(a.screen.w-1, a.status.news)...)
	}
	if p := a.status.problems; p != nil {
		tally := line{{warn, count(p.count, "problem", "problems")}, {dim, " · " + a.keys.Key(keymap.Log) + " log"}}
		lines = append(lines, a.theme.spread(append(sign(warn), span{warn, p.latest}), tally, a.screen.w-1))
	}
	return lines
}

// jobLines say what the job is doing or waiting for.
func (a *app) jobLines() []line {
	text := a.job.label
	switch progress, _ := a.job.state(); {
	case progress.Phase == page.PhaseWait:
		text = "Waiting: " + a.browser.safe(progress.Detail)
	case progress.Phase == page.PhaseLoad:
		text = "Loading " + a.browser.safe(progress.Detail)
	case progress.Phase != "":
		text += ": " + string(progress.Phase)
	}
	note := fmt.Sprintf("   %.1f s", time.Since(a.job.started).Seconds())
	if waiting := len(a.input.queue); waiting > 0 {
		note += ", " + count(waiting, "key waits", "keys wait")
	}
	lines := atMost(a.theme.wrap(a.screen.w-len(note)-3, paragraph{line{{accent, " " + spinner() + " "}}, span{plain, text}}), 2)
	lines[len(lines)-1] = append(lines[len(lines)-1], span{dim, note})
	return lines
}
