package keymap

// Command names something that a key does. Users rebind by these names.
type Command string

// The commands. Their keys and descriptions are in the table below.
const (
	Click       Command = "click"
	Hover       Command = "hover"
	HoverClick  Command = "hover-click"
	Drag        Command = "drag"
	DropBefore  Command = "drop-before"
	DropAfter   Command = "drop-after"
	DropBy      Command = "drop-by"
	Type        Command = "type"
	Press       Command = "press"
	DoubleClick Command = "double-click"
	RightClick  Command = "right-click"
	ForceClick  Command = "force-click"
	Step        Command = "step"

	Down       Command = "down"
	Up         Command = "up"
	Top        Command = "top"
	Bottom     Command = "bottom"
	PageDown   Command = "page-down"
	PageUp     Command = "page-up"
	NextChange Command = "next-change"
	Filter     Command = "filter"
	Everything Command = "everything"

	Open       Command = "open"
	Back       Command = "back"
	Forward    Command = "forward"
	Reload     Command = "reload"
	Stop       Command = "stop"
	ScrollDown Command = "scroll-down"
	ScrollUp   Command = "scroll-up"
	ScrollTo   Command = "scroll-to"
	NextTab    Command = "next-tab"
	PrevTab    Command = "previous-tab"
	NewTab     Command = "new-tab"
	CloseTab   Command = "close-tab"

	Lab       Command = "lab"
	Copy      Command = "copy"
	CopyOther Command = "copy-other"
	Text      Command = "text"
	Log       Command = "log"
	Expand    Command = "expand"
	Picture   Command = "picture"
	Panes     Command = "panes"

	Note   Command = "note"
	Bug    Command = "bug"
	Expect Command = "expect"
	Save   Command = "save-script"
	Report Command = "report"

	Pause  Command = "pause-agent"
	Allow  Command = "allow-call"
	Refuse Command = "refuse-call"

	PlayStep    Command = "play-step"
	PlayAuto    Command = "play-auto"
	PlaySkip    Command = "play-skip"
	PlayRestart Command = "play-restart"

	Submit     Command = "submit"
	Complete   Command = "complete"
	NextChoice Command = "next-choice"
	PrevChoice Command = "previous-choice"
	Accept     Command = "accept"
	Dismiss    Command = "dismiss"

	Help    Command = "help"
	Cancel  Command = "cancel"
	Suspend Command = "suspend"
	Quit    Command = "quit"
)

// Scope is a set of places on the screen. One key may serve two commands whose scopes do not meet.
type Scope uint8

// The places.
const (
	// InList is the element list, and the matches of the selector lab.
	InList Scope = 1 << iota
	// InReader is the page's text, the log and the help.
	InReader
	// InPrompt is any line of input.
	InPrompt
	// InDialog is a question from the page that takes no text.
	InDialog

	inViews = InList | InReader
)

// Binding ties a command to its keys.
type Binding struct {
	Command Command
	Keys    []string
	// Label is the command's word in the footer.
	Label   string
	Summary string
	Scope   Scope
}

// Section is a titled part of the help.
type Section struct {
	Title    string
	Bindings []Binding
}

func defaults() []Section {
	keys := func(names ...string) []string { return names }
	return []Section{
		{"Act", []Binding{
			{Click, keys("enter", "c"), "click", "click; in a drag, drop on the target", InList},
			{Hover, keys("h"), "hover", "hover; the pointer stays there", InList},
			{HoverClick, keys("H"), "hover+click", "hover, then choose among what appeared", InList},
			{Drag, keys("d"), "drag", "drag: mark the source, choose a target", InList},
			{DropBefore, keys("<"), "before", "in a drag, drop before the target", InList},
			{DropAfter, keys(">"), "after", "in a drag, drop after the target", InList},
			{DropBy, keys("+"), "by pixels", "in a drag, move by so many pixels", InList},
			{Type, keys("i"), "type", "type; set an option, file or slider", InList},
			{Press, keys("p"), "press", "send a key to the page", InList},
			{DoubleClick, keys("C"), "double-click", "double-click", InList},
			{RightClick, keys("m"), "right-click", "right-click, for a context menu", InList},
			{ForceClick, keys("!"), "force", "click there, whatever lies on top", InList},
			{Step, keys(":"), "step", "run any step or tool call", inViews | InDialog},
		}},
		{"Move", []Binding{
			{Down, keys("j", "down"), "down", "next row", inViews},
			{Up, keys("k", "up"), "up", "previous row", inViews},
			{Top, keys("g", "home"), "top", "first row", inViews},
			{Bottom, keys("G", "end"), "bottom", "last row", inViews},
			{PageDown, keys("pgdown", "ctrl+d"), "page down", "a screen down", inViews},
			{PageUp, keys("pgup", "ctrl+u"), "page up", "a screen up", inViews},
			{NextChange, keys("."), "next change", "next new or changed row", InList},
			{Filter, keys("/"), "filter", "filter the rows by words", inViews},
			{Everything, keys("a"), "all", "list text and containers too", InList},
		}},
		{"Browse", []Binding{
			{Open, keys("o"), "open", "open a URL", inViews},
			{Back, keys("b"), "back", "go back", inViews},
			{Forward, keys("f"), "forward", "go forward", inViews},
			{Reload, keys("r"), "reload", "reload; revives a crashed tab or browser", inViews | InDialog},
			{Stop, keys("x"), "stop", "stop a load or an endless script", inViews | InDialog},
			{ScrollDown, keys("J"), "scroll down", "scroll the page down", InList},
			{ScrollUp, keys("K"), "scroll up", "scroll the page up", InList},
			{ScrollTo, keys("z"), "scroll to", "scroll the page to the element", InList},
			{NextTab, keys("]"), "next tab", "next tab", inViews | InDialog},
			{PrevTab, keys("["), "previous tab", "previous tab", inViews | InDialog},
			{NewTab, keys("T"), "new tab", "open a new tab", inViews},
			{CloseTab, keys("X"), "close tab", "close the tab", inViews | InDialog},
		}},
		{"Look", []Binding{
			{Lab, keys("s"), "selector", "try a selector in the lab", inViews},
			{Copy, keys("y"), "copy", "copy the element's best selector", InList},
			{CopyOther, keys("Y"), "copy…", "choose which selector to copy", InList},
			{Text, keys("t"), "text", "read the page's text", inViews},
			{Log, keys("l"), "log", "see what each step set off", inViews | InDialog},
			{Expand, keys("enter"), "open", "in the log, open or close a step", InReader},
			{Picture, keys("v"), "page", "show the page on the whole screen", InList},
			{Panes, keys("tab"), "details", "show or hide the side panes", InList},
		}},
		{"Keep evidence", []Binding{
			{Note, keys("n"), "note", "add a note, with a screenshot", inViews},
			{Bug, keys("B"), "bug", "add a bug, with a screenshot", inViews},
			{Expect, keys("e"), "expect", "add a check of the element or the URL", InList},
			{Save, keys("w"), "save", "save the run as a script", inViews},
			{Report, keys("R"), "report", "write a report of the run", inViews},
		}},
		{"Watch an agent", []Binding{
			{Pause, keys("P"), "pause", "hold the agent's calls, or let it run again", inViews | InDialog},
			{Allow, keys("A"), "allow", "let the held call through", inViews | InDialog},
			{Refuse, keys("D"), "refuse", "refuse the held call", inViews | InDialog},
		}},
		{"Play a script", []Binding{
			{PlayStep, keys("space"), "next step", "run the next step", inViews | InDialog},
			{PlayAuto, keys("="), "auto", "run on at a set pace, or break off", inViews | InDialog},
			{PlaySkip, keys("-"), "skip", "skip the next step", inViews | InDialog},
			{PlayRestart, keys("ctrl+r"), "restart", "start again", inViews | InDialog},
		}},
		{"Prompts and dialogs", []Binding{
			{Submit, keys("enter"), "ok", "finish a prompt; accept a dialog", InPrompt | InDialog},
			{Complete, keys("tab"), "complete", "complete the word", InPrompt},
			{NextChoice, keys("down", "ctrl+n"), "next", "next choice, or later in the history", InPrompt},
			{PrevChoice, keys("up", "ctrl+p"), "previous", "previous choice, or earlier in the history", InPrompt},
			{Accept, keys("y"), "accept", "accept a dialog", InDialog},
			{Dismiss, keys("n"), "dismiss", "dismiss a dialog", InDialog},
		}},
		{"General", []Binding{
			{Help, keys("?"), "help", "show this help", inViews | InDialog},
			{Cancel, keys("esc"), "cancel", "cancel a prompt, a mode or a running action", inViews | InPrompt | InDialog},
			{Suspend, keys("ctrl+z"), "suspend", "go to the shell; fg returns", inViews | InPrompt | InDialog},
			{Quit, keys("q"), "quit", "quit; ctrl+c quits from anywhere", inViews | InDialog},
		}},
	}
}
