package ui

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"dowser/keymap"
	"dowser/session/page"
)

// app is the Bubble Tea model.
type app struct {
	// ctx ends with the TUI. Commands cannot be given one, so it lives here.
	ctx     context.Context
	options Options
	keys    *keymap.Map
	// post runs a function on the UI's goroutine, from any other.
	post func(func())
	// fatal is why the TUI gave up.
	fatal error

	browser *browser // nil until it is up
	// page is the latest snapshot. The list has the latest one that could be read.
	page *page.Snapshot
	tabs []page.Tab
	list *list

	job     *job
	ticking bool
	input   input
	mode    mode
	prompt  *prompt
	dialog  *dialog
	// What up recalls: the steps run, the URLs opened and the text typed into fields.
	steps, addresses, values history

	// A reader or the lab, if open, takes the list's place.
	reader *reader
	lab    *lab
	// mainFeed fills whichever of them is open.
	mainFeed feed

	status status
	log    stepLog
	side   side
	agent  agent
	player *player

	theme  *theme
	screen size
	layout layout
}

func newApp(ctx context.Context, options Options) *app {
	return &app{
		ctx: ctx, options: options, keys: options.Keys,
		page: &page.Snapshot{}, list: newList(), side: newSide(),
		mainFeed: feed{pace: restlessPace},
		theme:    newTheme(terminal{}),
	}
}

// Init starts the browser. The first frame does not wait for it.
func (a *app) Init() tea.Cmd { return a.contain(tea.Batch(tea.RequestBackgroundColor, a.launch())) }

// Update routes a message, then lets waiting keys and the panes catch up.
func (a *app) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case then:
		cmd = msg()
	case tea.KeyPressMsg, tea.PasteMsg:
		cmd = a.receive(msg, time.Now())
	case tea.MouseClickMsg:
		cmd = a.mouseClick(msg.Mouse())
	case tea.MouseWheelMsg:
		cmd = a.mouseWheel(msg.Mouse())
	case tea.WindowSizeMsg:
		a.screen = size{msg.Width, msg.Height}
	default:
		a.learnTerminal(msg)
	}
	a.followDialog(false)
	cmd = tea.Batch(cmd, a.drain())
	a.arrange()
	return a, a.contain(tea.Batch(cmd, a.refreshPanes(), a.animate()))
}

func (a *app) learnTerminal(msg tea.Msg) {
	term := a.theme.terminal
	switch msg := msg.(type) {
	case tea.ColorProfileMsg:
		term.profile = msg.Profile
	case tea.BackgroundColorMsg:
		term.answered, term.dark = true, msg.IsDark()
	case tea.ModeReportMsg:
		// The renderer goes by clusters on such a terminal, and so must the layout.
		if msg.Mode == ansi.ModeUnicodeCore && !msg.Value.IsNotRecognized() && !msg.Value.IsPermanentlyReset() {
			term.widths = ansi.GraphemeWidth
		}
	}
	if term != a.theme.terminal {
		a.theme = newTheme(term)
	}
}

// show takes in a new look at the browser, unless a later one is on the screen.
func (a *app) show(seen look) {
	a.status.flag(seen.events)
	a.log.addBackground(seen.events)
	if seen.page.Seq < a.page.Seq {
		return
	}
	if seen.all != a.browser.all.Load() {
		return // the job that switched brings the right list
	}
	a.page, a.tabs = seen.page, seen.tabs
	if seen.page.Blocked == nil || seen.page.Tab != a.list.snap.Tab {
		a.list.show(seen.page, a.job.cause(), time.Now())
	}
}

// showTarget points out what an agent or a playing script is about to act on.
// An agent never moves the cursor, which the user may be about to act on.
func (a *app) showTarget(e page.Element, byAgent bool) {
	_, listed := a.list.snap.Find(e.Ref)
	switch {
	case byAgent:
		a.agent.targets = append(a.agent.targets, e.Ref)
		a.list.reveal([]page.Element{e})
	case listed && a.playing() && !a.player.yielded:
		a.list.choose(e.Ref)
	}
}

// target is the element that the action keys would act on.
func (a *app) target() (page.Element, bool) {
	switch {
	case a.page.Blocked != nil:
		return page.Element{}, false
	case a.lab != nil:
		return a.lab.current()
	default:
		return a.list.current()
	}
}
