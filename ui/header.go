package ui

import (
	"slices"
	"strconv"
	"strings"

	"dowser/actions"
	"dowser/session/page"
	"dowser/ui/draw"
)

// header is the top line. It owns the latest list of tabs.
type header struct {
	app  *app
	tabs []page.Tab
}

// tabLabel is a tab as the header shows it.
type tabLabel struct {
	number int
	text   draw.Line
}

// tabLabels fits the tabs into three fifths of the header: first by shortening
// their titles, then by leaving out those furthest from the current one.
func (h *header) tabLabels() []tabLabel {
	const least, most = 6, 32 // cells for a tab
	a, tabs, room := h.app, h.tabs, h.app.screen.W*3/5
	if len(tabs) == 0 {
		return []tabLabel{{text: draw.Brand.Line(" dowser ")}}
	}
	others := max((room-most/2)/least, 1)
	from := max(0, min(h.current()-others/2, len(tabs)-others-1))
	shown := tabs[from:min(len(tabs), from+others+1)]
	each := max(min(room/len(shown), most), least)
	var labels []tabLabel
	for _, tab := range shown {
		title, tone, width := tab.Title, draw.Dim, each
		if tab.Current {
			title, tone, width = a.page.Title, draw.Brand, max(each, most/2)
		}
		text := a.theme.Cut(tone.Line(" "+strings.TrimSpace(strconv.Itoa(tab.Number)+" "+a.browser.Scrub(title))), width-1)
		labels = append(labels, tabLabel{tab.Number, append(text, tone.Span(" "))})
	}
	if left := len(tabs) - len(shown); left > 0 {
		labels = append(labels, tabLabel{text: draw.Dim.Line(" +" + strconv.Itoa(left))})
	}
	return labels
}

// line is the tabs, the URL, and whether the page is busy.
func (h *header) line() draw.Line {
	a := h.app
	var tabs, address draw.Line
	for _, label := range h.tabLabels() {
		tabs = append(tabs, label.text...)
	}
	if a.browser != nil {
		address = draw.Plain.Line(strings.TrimPrefix(a.browser.ShortURL(a.page.URL), "http://"))
	}
	state := draw.Plain.Line("  ")
	if a.page.Status != 0 {
		state = append(state, draw.Bad.Span("HTTP "+strconv.Itoa(a.page.Status)+"  "))
	}
	if a.options.Agent {
		state = append(state, draw.Accent.Span("◆ agent  "))
	}
	state = append(state, h.pageState(), draw.Plain.Span(" "))
	room := a.screen.W - a.theme.Width(tabs) - a.theme.Width(state)
	address = a.theme.Cut(address, room-2)
	return slices.Concat(tabs, draw.Plain.Line(draw.Spaces(room-a.theme.Width(address))), address, state)
}

func (h *header) pageState() draw.Span {
	switch a := h.app; {
	case a.browser == nil:
		return draw.Warn.Span(spinner() + " starting")
	case a.page.Dialog != nil:
		return draw.Warn.Span("◆ dialog")
	case h.loading():
		return draw.Warn.Span(spinner() + " loading")
	case a.page.Blocked != nil:
		return draw.Bad.Span("✗ " + string(a.page.Blocked.Kind))
	case a.page.Seq == 0, a.agent.running != "", a.jobs.job != nil && a.jobs.job.shown:
		return draw.Warn.Span(spinner() + " working")
	case a.status.notice.unsettled:
		return draw.Warn.Span("○ not settled")
	default:
		return draw.Good.Span("● settled")
	}
}

func (h *header) loading() bool {
	return slices.ContainsFunc(h.tabs, func(t page.Tab) bool { return t.Current && t.Loading })
}

func (h *header) current() int {
	return slices.IndexFunc(h.tabs, func(t page.Tab) bool { return t.Current })
}

func (h *header) noOtherTab() notice { return remark("There is no other tab").when(len(h.tabs) < 2) }

func (h *header) switchTab(by int) func() {
	return func() { h.goTo(h.tabs[(h.current()+by+len(h.tabs))%len(h.tabs)].Number) }
}

func (h *header) click(x int) {
	for _, label := range h.tabLabels() {
		if x -= h.app.theme.Width(label.text); x < 0 {
			if label.number != 0 && label.number != h.app.page.Tab {
				h.goTo(label.number)
			}
			return
		}
	}
}

func (h *header) goTo(tab int) { h.app.jobs.do(&actions.Tab{Number: tab}) }
