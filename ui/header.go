package ui

import (
	"slices"
	"strconv"
	"strings"

	"dowser/session/page"
)

// tabLabel is a tab as the header shows it.
type tabLabel struct {
	number int
	text   line
}

// tabLabels fits the tabs into three fifths of the header: first by shortening
// their titles, then by leaving out those furthest from the current one.
func (a *app) tabLabels() []tabLabel {
	const least, most = 6, 32
	tabs, room := a.tabs, a.screen.w*3/5
	if len(tabs) == 0 {
		return []tabLabel{{text: line{{brand, " dowser "}}}}
	}
	others := max((room-most/2)/least, 1)
	from := max(0, min(slices.IndexFunc(tabs, func(t page.Tab) bool { return t.Current })-others/2, len(tabs)-others-1))
	shown := tabs[from:min(len(tabs), from+others+1)]
	each := max(min(room/len(shown), most), least)
	var labels []tabLabel
	for _, tab := range shown {
		title, look, width := tab.Title, dim, each
		if tab.Current {
			title, look, width = a.page.Title, brand, max(each, most/2)
		}
		text := a.theme.cut(line{{look, " " + strings.TrimSpace(strconv.Itoa(tab.Number)+" "+a.browser.Scrub(title))}}, width-1)
		labels = append(labels, tabLabel{tab.Number, append(text, span{look, " "})})
	}
	if left := len(tabs) - len(shown); left > 0 {
		labels = append(labels, tabLabel{text: line{{dim, " +" + strconv.Itoa(left)}}})
	}
	return labels
}

// header is the tabs, the URL, and whether the page is busy.
func (a *app) header() line {
	var tabs, address line
	for _, label := range a.tabLabels() {
		tabs = append(tabs, label.text...)
	}
	if a.browser != nil {
		address = line{{plain, strings.TrimPrefix(a.browser.ShortURL(a.page.URL), "http://")}}
	}
	state := line{{plain, "  "}}
	if a.page.Status != 0 {
		state = append(state, span{bad, "HTTP " + strconv.Itoa(a.page.Status) + "  "})
	}
	if a.options.Agent {
		state = append(state, span{accent, "◆ agent  "})
	}
	state = append(state, a.pageState(), span{plain, " "})
	room := a.screen.w - a.theme.width(tabs) - a.theme.width(state)
	address = a.theme.cut(address, room-2)
	return slices.Concat(tabs, line{{plain, spaces(room - a.theme.width(address))}}, address, state)
}

func (a *app) pageState() span {
	switch {
	case a.browser == nil:
		return span{warn, spinner() + " starting"}
	case a.page.Dialog != nil:
		return span{warn, "◆ dialog"}
	case a.loading():
		return span{warn, spinner() + " loading"}
	case a.page.Blocked != nil:
		return span{bad, "✗ " + string(a.page.Blocked.Kind)}
	case a.page.Seq == 0, a.agent.running != "", a.job != nil && a.job.shown:
		return span{warn, spinner() + " working"}
	case a.status.notice.unsettled:
		return span{warn, "○ not settled"}
	default:
		return span{good, "● settled"}
	}
}

func (a *app) loading() bool {
	return slices.ContainsFunc(a.tabs, func(t page.Tab) bool { return t.Current && t.Loading })
}
