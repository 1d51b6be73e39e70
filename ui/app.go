package ui

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"dowser/actions"
	"dowser/session/page"
	"dowser/ui/draw"
	"dowser/ui/list"
)

// app is the Bubble Tea model. It owns the latest page and the parts of the UI, and routes messages to them.
// It and every part belong to the UI's goroutine, and take no lock: others reach them by post, or by a [callback].
type app struct {
	// ctx ends with the TUI. Commands cannot be given one, so it lives here.
	ctx     context.Context
	options Options
	keys    table
	// post runs a function on the UI's goroutine, from any other.
	post func(func())
	// fatal is why the TUI gave up.
	fatal error

	browser *browser // nil until it is up
	// page is the latest snapshot. The list has the latest one that could be read.
	page *page.Snapshot

	input  input
	layers stack
	// These layers keep their state for the whole run. Others are made as they open.
	elements elements
	hover    hover
	drag     drag
	player   player
	agent    agent
	jobs     runner

	prompts prompts
	header  header
	side    side
	status  status
	log     stepLog

	theme  *draw.Theme
	screen draw.Size
	layout layout
}

func newApp(ctx context.Context, options Options) *app {
	a := &app{}
	*a = app{
		ctx: ctx, options: options, page: &page.Snapshot{}, theme: draw.NewTheme(draw.Terminal{}), keys: table{options.Keys, newTable(a).commands},
		input: input{app: a}, elements: elements{app: a, List: list.New()}, hover: hover{app: a}, drag: drag{app: a},
		player: player{app: a}, agent: agent{app: a}, jobs: runner{app: a}, prompts: prompts{app: a}, header: header{app: a}, side: newSide(a),
	}
	for _, l := range []layer{&a.elements, &a.player, &a.agent, &a.jobs} {
		a.layers.open(l)
	}
	return a
}

// Init starts the browser. The first frame does not wait for it.
func (a *app) Init() tea.Cmd { return a.catchPanics(tea.Batch(tea.RequestBackgroundColor, a.launch())) }

// Update routes a message, then lets waiting keys and the panes catch up.
func (a *app) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case callback:
		cmd = msg()
	case tea.KeyPressMsg, tea.PasteMsg:
		cmd = a.input.receive(msg, time.Now())
	case tea.MouseClickMsg:
		cmd = a.mouseClick(msg.Mouse())
	case tea.MouseWheelMsg:
		cmd = a.mouseWheel(msg.Mouse())
	case tea.WindowSizeMsg:
		a.screen = draw.Size{W: msg.Width, H: msg.Height}
	default:
		a.learnTerminal(msg)
	}
	a.followDialog(false)
	cmd = tea.Batch(cmd, a.input.drain())
	a.arrange()
	return a, a.catchPanics(tea.Batch(cmd, a.refreshPanes(), a.jobs.animate()))
}

func (a *app) learnTerminal(msg tea.Msg) {
	term := a.theme.Terminal
	switch msg := msg.(type) {
	case tea.ColorProfileMsg:
		term.Profile = msg.Profile
	case tea.BackgroundColorMsg:
		term.Answered, term.Dark = true, msg.IsDark()
	case tea.ModeReportMsg:
		// Such a terminal measures whole grapheme clusters. The renderer then does, and so must the layout.
		if msg.Mode == ansi.ModeUnicodeCore && !msg.Value.IsNotRecognized() && !msg.Value.IsPermanentlyReset() {
			term.Widths = ansi.GraphemeWidth
		}
	}
	if term != a.theme.Terminal {
		a.theme = draw.NewTheme(term)
	}
}

// refreshPanes starts the reads that the panes on the screen need.
func (a *app) refreshPanes() tea.Cmd {
	if a.browser == nil || a.page.Seq == 0 || a.page.Blocked != nil || a.jobs.job.needsPage() {
		return nil
	}
	return tea.Batch(a.layers.pane().refresh(), a.side.refresh())
}

// show takes in a new reading of the browser, unless a later one is on the screen.
func (a *app) show(seen reading) {
	a.status.noteEvents(seen.events)
	a.log.addBackground(seen.events)
	if seen.page.Seq < a.page.Seq {
		return
	}
	if seen.all != a.browser.all.Load() {
		return // the job that switched brings the right list
	}
	a.page, a.header.tabs = seen.page, seen.tabs
	if seen.page.Blocked == nil || seen.page.Tab != a.elements.Snapshot().Tab {
		a.elements.Show(seen.page, a.jobs.job.cause(), time.Now())
	}
}

// target is the element that the action keys would act on.
func (a *app) target() (page.Element, bool) {
	if a.page.Blocked != nil {
		return page.Element{}, false
	}
	chooser, _ := a.layers.find[interface{ Current() (page.Element, bool) }]()
	return chooser.Current()
}

// pin makes a target of the very element that the user chose.
func (a *app) pin(e page.Element) actions.Target {
	target := actions.Pinned(e)
	if l, open := a.layers.find[*lab](); open && e.Index == page.Unlisted {
		target.Selector = l.tried.text // it has no number to go by in the log
	}
	return target
}
