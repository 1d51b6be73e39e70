package ui

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"dowser/actions"
	"dowser/session/page"
	"dowser/ui/draw"
	"dowser/ui/list"
)

// These leave the list most of a small screen; the log has the whole text.
const (
	maxNoticeLines = 5
	maxRemarkLines = 2
	maxNoticeURL   = 48
)

// status owns what the lines under the panes have to say.
type status struct {
	notice notice
	// dropped counts the keys that the failure in the notice took with it.
	dropped int
	// problems counts the page's exceptions, errors and failed requests since the last action, or since the log was opened.
	problems    int
	lastProblem string
	// news is the latest download, or action by hand in the browser's window.
	news draw.Line
	// lateText is what the page has said by itself since the last action.
	lateText string
	// origin is the page's when the last action began.
	origin string
}

type notice struct {
	tone         draw.Tone
	text, detail string
	// more are further lines: a selector's matches, the tabs.
	more string
	// unsettled is set if the step ended with work still running.
	unsettled bool
}

// A command that is unavailable gives a refusal, which drops the keys typed ahead, or else only a remark.
func refusal(why string) notice { return notice{tone: draw.Bad, text: why} }
func remark(why string) notice  { return notice{tone: draw.Dim, text: why} }

// when returns the notice if it applies, and otherwise none.
func (n notice) when(applies bool) notice {
	if applies {
		return n
	}
	return notice{}
}

func (s *status) set(t draw.Tone, text string) { s.notice, s.dropped = notice{tone: t, text: text}, 0 }

func (s *status) beginAction(url string) {
	s.problems, s.news, s.lateText = 0, nil, ""
	s.origin, _ = actions.SplitOrigin(url)
}

// showResult shows how a step went. A new URL on the same site is given by its path, to leave room for the rest.
func (s *status) showResult(r *actions.Result, shortURL func(string) string) {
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
		n := notice{tone: draw.Bad, text: r.Error.Message, more: strings.Join(r.Details, "\n")}
		if r.Error.Kind != page.Cancelled {
			n.text = string(r.Error.Kind) + ": " + n.text
		}
		return n
	}
	n := notice{tone: draw.Good, text: r.Message, more: strings.Join(r.Details, "\n")}
	if !r.Source.Verb().Passive {
		n.detail = r.Summary()
	}
	if pending := r.Settling.Pending; len(pending) > 0 {
		n.tone, n.unsettled, n.detail = draw.Warn, true, joinRemarks("still busy: "+strings.Join(pending, ", "), n.detail)
	}
	n.detail = joinRemarks(n.detail, elapsed(r.Duration))
	return n
}

// joinRemarks joins two remarks, of which either may be empty.
func joinRemarks(first, second string) string { return strings.TrimSpace(first + "   " + second) }

func elapsed(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%d ms", d.Milliseconds())
	}
	return fmt.Sprintf("%.1f s", d.Seconds())
}

func (s *status) noteEvents(events []page.Event) {
	for _, event := range events {
		switch {
		case event.Problem:
			s.problems, s.lastProblem = s.problems+1, actions.EventLine(event)
		case event.Kind == page.EventDownload:
			event.Text = fromHome(event.Text)
			s.news = draw.Line{draw.Good.Span(" ↓ "), draw.Plain.Span(actions.EventLine(event))}
		case event.Kind == page.EventDeclined:
			s.news = append(sign(draw.Warn), draw.Plain.Span(actions.EventLine(event)))
		case event.Kind == page.EventManual:
			s.news = append(sign(draw.Dim), draw.Plain.Span("By hand, a gap in the journal: "+event.Text))
		}
	}
}

// noteLateText notes text that no step has reported, such as a late toast. A clock or a counter is no news.
func (s *status) noteLateText(d page.Diff) {
	if came := strings.Join(d.NewText, " · "); came != "" && !list.SameButForDigits(came, strings.Join(d.GoneText, " · ")) {
		s.lateText = page.Shorten(came, page.MaxText)
	}
}

func sign(t draw.Tone) draw.Line {
	return t.Line(map[draw.Tone]string{draw.Good: " ✓ ", draw.Bad: " ✗ ", draw.Warn: " ! ", draw.Dim: " · ", draw.Plain: " "}[t])
}

func (n notice) lines(t *draw.Theme, width int) []draw.Line {
	words := draw.Plain
	if n.tone == draw.Dim {
		words = draw.Dim
	}
	var lines []draw.Line
	texts := strings.Split(strings.TrimSuffix(n.text+"\n"+n.more, "\n"), "\n")
	for i, text := range texts[:min(len(texts), maxNoticeLines+1)] {
		lead := sign(n.tone)
		if i > 0 {
			lead = draw.Plain.Line("   ")
		}
		lines = append(lines, t.Wrap(width-1, append(lead, words.Span(text)))...)
		if last := len(lines) - 1; i == 0 && n.detail != "" {
			if joined := slices.Concat(lines[last], draw.Dim.Line("   "+n.detail)); t.Width(joined) < width {
				lines[last] = joined
			} else {
				lines = append(lines, draw.AtMost(t.Wrap(width-textMargin, draw.Line{draw.Plain.Span("   "), draw.Dim.Span(n.detail)}), maxRemarkLines)...)
			}
		}
	}
	return draw.AtMost(lines, maxNoticeLines)
}

func spinner() string {
	frames := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	return string(frames[time.Now().UnixMilli()/spinInterval.Milliseconds()%int64(len(frames))])
}

// noticeLines show the latest notice, unless a layer has something else to say.
func (s *status) noticeLines(t *draw.Theme, width int) []draw.Line {
	shown := s.notice
	if s.dropped > 0 {
		shown.detail = joinRemarks(shown.detail, "("+page.Count(s.dropped, "key")+" typed ahead dropped)")
	}
	return shown.lines(t, width)
}

// warnings stay until their cause is gone, whatever else the status says.
func (a *app) warnings() []draw.Line {
	var lines []draw.Line
	if a.page.Limit != "" {
		lines = draw.AtMost(a.theme.Wrap(a.screen.W-1, append(sign(draw.Warn), draw.Warn.Span(a.page.Limit))), maxRemarkLines)
	}
	if err := a.browser.journalFault(); err != nil {
		lines = append(lines, append(sign(draw.Warn), draw.Warn.Span("Steps are not being journalled: "+err.Error())))
	}
	if a.status.lateText != "" {
		lines = append(lines, append(sign(draw.Dim), draw.Dim.Span("The page added: "), draw.Plain.Span(a.status.lateText)))
	}
	if a.status.news != nil {
		lines = append(lines, a.theme.Wrap(a.screen.W-1, a.status.news)...)
	}
	if a.status.problems > 0 {
		tally := draw.Line{draw.Warn.Span(page.Count(a.status.problems, "problem")), draw.Dim.Span(" · " + a.keys.Key("log") + " log")}
		lines = append(lines, a.theme.Spread(append(sign(draw.Warn), draw.Warn.Span(a.status.lastProblem)), tally, a.screen.W-1))
	}
	return lines
}

// fromHome writes a path in the home folder with ~, so that it is less likely to wrap.
func fromHome(path string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, home+"/") {
		return "~" + path[len(home):]
	}
	return path
}
