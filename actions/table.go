package actions

import "dowser/session"

// The keywords of [Step.Mode].
const (
	ModeAll       = "all"
	ModeNew       = "new"
	ModeClose     = "close"
	ModeForce     = "--force"
	ModeBefore    = "before"
	ModeOn        = "on"
	ModeAfter     = "after"
	ModeBy        = "by"
	ModeDown      = "down"
	ModeUp        = "up"
	ModeAccept    = "accept"
	ModeDismiss   = "dismiss"
	ModeVisible   = "visible"
	ModeHidden    = "hidden"
	ModeChecked   = "checked"
	ModeUnchecked = "unchecked"
	ModeText      = "text"
	ModeValue     = "value"
	ModeURL       = "url"
	ModeViewport  = "viewport"
)

func navigationVerbs() []Verb {
	return []Verb{
		{
			Name: "visit", Summary: "open a URL, a host or a file in the current tab",
			Forms: takes(param("URL", URLParam)), run: runVisit,
		},
		{
			Name: "back", Summary: "go back in the tab's history",
			Forms: takes(), run: onPage("Went back", (*session.Tab).Back),
		},
		{
			Name: "forward", Summary: "go forward in the tab's history",
			Forms: takes(), run: onPage("Went forward", (*session.Tab).Forward),
		},
		{
			Name: "reload", Summary: "load the page again; also revives a crashed tab or browser",
			Forms: takes(), run: onPage("Reloaded", (*session.Tab).Reload),
		},
		{
			Name: "stop", Summary: "stop a load or an endless loop",
			Forms: takes(), run: onPage("Stopped the page", (*session.Tab).Stop),
		},
		{
			Name: "tab", Summary: "open a tab, close the current one, or switch to tab N",
			run:   runTab,
			Forms: []Form{{keyword(ModeNew, ModeClose)}, {param("N", IntegerParam)}},
		},
		{
			Name: "set", Summary: "resize every tab, and those that open later",
			Forms: settingForms(), run: runSet,
		},
	}
}

func pointerVerbs() []Verb {
	return []Verb{
		{
			Name: "click", Summary: "click; with --force, press there whatever covers it, and say what was hit",
			run:   clicking("Clicked", session.Click{}),
			Forms: takes(keyword(ModeForce).optional(), target()),
		},
		{
			Name: "double-click", Summary: "click twice",
			Forms: takes(target()), run: clicking("Double-clicked", session.Click{Double: true}),
		},
		{
			Name: "right-click", Summary: "click with the right button",
			Forms: takes(target()), run: clicking("Right-clicked", session.Click{Right: true}),
		},
		{
			Name: "hover", Summary: "move the pointer onto an element and leave it there",
			Forms: takes(target()), run: runHover,
		},
		{
			Name: "hover-click", Summary: "hover the first, let the page settle, click the second",
			Forms: takes(target(), target()), run: runHoverClick,
		},
		{
			Name: "drag", Summary: "drag by an offset in pixels, or to another element",
			run: runDrag,
			Forms: []Form{
				{target(), keyword(ModeBy), param("X", NumberParam), param("Y", NumberParam)},
				{target(), keyword(ModeBefore, ModeOn, ModeAfter).optional(), target()},
			},
		},
		{
			Name: "scroll", Summary: "scroll by most of a screen or by pixels, or bring an element into view",
			run:   runScroll,
			Forms: []Form{{keyword(ModeDown, ModeUp), param("PIXELS", NumberParam).optional()}, {target()}},
		},
	}
}

func inputVerbs() []Verb {
	return []Verb{
		{
			Name: "type", Summary: "replace a field's content or set a slider; never submits",
			run:   runType,
			Forms: takes(target(), param("TEXT", TextParam).private()),
		},
		{
			Name: "press", Summary: "send a key or a chord: Enter, Escape, ctrl+a",
			Forms: takes(param("KEY", KeyParam)), run: runPress,
		},
		{
			Name: "select", Summary: "choose an option; quote each to choose several",
			run:   runSelect,
			Forms: takes(target(), param("OPTION", TextParam).repeats()),
		},
		{
			Name: "upload", Summary: "give files to a file field, or to a button that asks for them",
			run:   runUpload,
			Forms: takes(target(), param("FILE", FileParam).repeats()),
		},
		{
			Name: "dialog", Summary: "answer the open dialog; TEXT is for a prompt, or is a file chooser's path",
			run:   runDialog,
			Forms: []Form{{keyword(ModeAccept), param("TEXT", TextParam).optional()}, {keyword(ModeDismiss)}},
		},
		{
			Name: "auth", Summary: "answer HTTP authentication",
			run:   runAuth,
			Forms: takes(param("USER", TextParam).private(), param("PASSWORD", TextParam).private()),
		},
	}
}

func readingVerbs() []Verb {
	return []Verb{
		{
			Name: "list", Summary: "list the controls; with all, text and containers after them",
			run:   runList,
			Forms: takes(keyword(ModeAll).optional()), Passive: true,
		},
		{
			Name: "find", Summary: "scroll to a piece of text",
			Forms: takes(param("TEXT", ProseParam)), run: runFind,
		},
		{
			Name: "wait", Summary: "wait until an element is visible",
			Forms: takes(target()), Passive: true, run: runWait,
		},
		{
			Name: "expect", Summary: "check the page, again and again until the timeout", Passive: true,
			run: runExpect,
			Forms: []Form{
				{keyword(ModeVisible, ModeHidden, ModeChecked, ModeUnchecked), target()},
				{keyword(ModeText, ModeValue), target(), param("TEXT", TextParam)},
				{keyword(ModeText), param("TEXT", WordParam)},
				{keyword(ModeURL), param("URL", URLParam)},
			},
		},
		{
			Name: "screenshot", Summary: "save the viewport as a PNG file",
			Forms: takes(param("FILE", FileParam)), Passive: true, run: runScreenshot,
		},
		{
			Name: "save-state", Summary: "save cookies and storage for --state",
			Forms: takes(param("FILE", FileParam)), Passive: true, run: runSaveState,
		},
		{
			Name: "note", Summary: "put a remark in the output and the journal",
			Forms: takes(param("TEXT", ProseParam)), Passive: true, run: noting("Note"),
		},
		{
			Name: "bug", Summary: "like note, but reports show it as a bug",
			Forms: takes(param("TEXT", ProseParam)), Passive: true, run: noting("Bug"),
		},
	}
}
