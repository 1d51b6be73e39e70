package actions

import "slices"

// ToolPrefix may stand before a tool's name.
const ToolPrefix = "mshtools-"

// HoverAction is the one tool that answers with a sentence in place of a list.
const HoverAction = "hover_action"

// The actions of hover_action.
const (
	justHover     = "hover"
	hoverAndClick = "hover_and_click"
	dragAndDrop   = "drag_and_drop"
)

func tools() []Verb {
	rows := slices.Concat(actingTools(), lookingTools(), []Verb{hoverActionTool()})
	for i := range rows {
		rows[i].Tool = true
	}
	return rows
}

// onTab adds the two ways in which a tool names its tab.
func onTab(params ...Param) []Form {
	return takes(append(params,
		Param{
			Name: "url", Kind: URLParam, Optional: true,
			Summary: "The URL of an open tab; if no tab has it, it is opened. With neither url nor citation_id, the current tab is used.",
		},
		Param{Name: "citation_id", Kind: IntegerParam, Optional: true, Summary: "The number of an open tab, from 1, as given in an earlier result."},
	)...)
}

func actingTools() []Verb {
	index := Param{Name: "element_index", Kind: IntegerParam, Summary: "The element's number, from 0, in the last list that you were given of that tab."}
	amount := Param{Name: "scroll_amount", Kind: NumberParam, NotNegative: true, Summary: "How far to scroll, in pixels."}
	const guidance = "Use it to make a page load more content, or before a screenshot. " +
		"Do not use it to reach an element: the list covers the whole page, and a click scrolls by itself."
	return []Verb{
		{
			Name: "browser_visit", Summary: "open a page, or return to an open tab, and list its elements",
			run: runBrowserVisit,
			Guidance: "Use it first, and with citation_id to get a tab's list again without reloading. " +
				"Do not use it to follow a link that is in the list: click that.",
			Forms: onTab(Param{Name: "need_screenshot", Kind: BoolParam, Optional: true, Default: false, Summary: "Also return a picture of the viewport."}),
		},
		{
			Name: "browser_click", Summary: "click an element of the list, wait for the page to settle, and list it again",
			run: inTab(runBrowserClick),
			Guidance: "Use it for links, buttons, checkboxes and menu items, with a number from your latest list; numbers change when the page does. " +
				"It also answers a dialog, with the numbers that the result gives. Do not use it to fill a field (browser_input) or to open a hover menu (hover_action).",
			Forms: onTab(index),
		},
		{
			Name: "browser_input", Summary: "replace the content of a field, choose an option or set a slider",
			run: inTab(runBrowserInput),
			Guidance: "Use it for text fields, selects, sliders and dates. It never submits: click the form's button afterwards. " +
				"Do not use it for checkboxes or buttons (browser_click).",
			Forms: onTab(index, Param{Name: "content", Kind: TextParam, Private: true, Summary: "The text to type, the option's label or the slider's value."}),
		},
		{
			Name: "browser_scroll_down", Summary: "scroll the page down",
			Guidance: guidance, Forms: onTab(amount), run: inTab(scrolling(ModeDown)),
		},
		{
			Name: "browser_scroll_up", Summary: "scroll the page up",
			Guidance: guidance, Forms: onTab(amount), run: inTab(scrolling(ModeUp)),
		},
	}
}

func lookingTools() []Verb {
	return []Verb{
		{
			Name: "browser_find", Summary: "find text on the page, scroll to it and return the words around it",
			run: inTab(runBrowserFind),
			Guidance: "Use it to read a message or a result, and to reach the part of a long list that was left out. " +
				"Do not use it to search the web or a site: it looks at the open page only.",
			Forms: onTab(
				Param{Name: "keyword", Kind: TextParam, Summary: "The text to look for, in any letter case. \"list:300\" returns a long list from element 300 on."},
				Param{Name: "skip", Kind: IntegerParam, Optional: true, NotNegative: true, Default: 0.0, Summary: "How many matches to pass over."},
			),
		},
		{
			Name: "browser_screenshot", Summary: "take a picture of the viewport", Passive: true,
			run:      inTab(runBrowserScreenshot),
			Guidance: "Use it when layout, colour or a canvas matters. Do not use it to find elements or read text: the list and browser_find are exact and cheaper.",
			Forms: onTab(Param{
				Name: "download_screenshot_path", Kind: FileParam, Optional: true,
				Summary: "Also save the picture as this PNG file, inside the working folder.",
			}),
		},
		{
			Name: "browser_state", Summary: "list the open tabs with their citation_id", Passive: true,
			run:      runBrowserState,
			Guidance: "Use it to find a tab's number, or to see the current page again. There is no need for it after another tool, which already returns the page.",
			Forms:    takes(),
		},
	}
}

func hoverActionTool() Verb {
	return Verb{
		Name: HoverAction, Summary: "hover an element, hover it and click another, or drag it onto another, by selector",
		run: inTab(runHoverAction),
		Guidance: "Use it for hover menus, tooltips and drag-and-drop in the current tab. It takes a selector's first match, and returns no list: " +
			"call browser_state for that. Do not use it for a plain click (browser_click).",
		Forms: takes(
			Param{Name: "selector", Kind: SelectorParam, Summary: "The element to hover or drag: CSS, XPath, or the syntax of Playwright or SeleniumBase."},
			Param{
				Name: "secondary_selector", Kind: SelectorParam, Optional: true,
				Summary: "The element to click or to drop on. Needed by hover_and_click and drag_and_drop.",
			},
			Param{
				Name: "action", Kind: KeywordParam, Optional: true, Default: justHover,
				Choices: []string{justHover, hoverAndClick, dragAndDrop}, Summary: "What to do.",
			},
			Param{
				Name: "timeout", Kind: NumberParam, Optional: true, NotNegative: true, Default: hoverActionTimeout.Seconds(),
				Summary: "Seconds to wait for selector, and in drag_and_drop for the target too. hover_and_click waits 2.5 s for its second element, whatever this says.",
			},
		),
	}
}
