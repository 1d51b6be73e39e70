package ui

import (
	"context"
	"fmt"
	"runtime/debug"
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
	// commands are for Bubble Tea to run, once Update is done.
	commands []tea.Cmd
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
	loads   loads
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
		loads: loads{app: a, latest: map[string]*load{}},
	}
	a.layers.levels = [levelCount]layer{listLevel: &a.elements, playerLevel: &a.player, agentLevel: &a.agent, jobLevel: &a.jobs}
	return a
}

// Init starts the browser. The first frame does not wait for it.
func (a *app) Init() tea.Cmd {
	_, cmd := a.Update(callback(a.launch))
	return tea.Batch(tea.RequestBackgroundColor, cmd)
}

// Update routes a message, then lets waiting keys and the panes catch up.
func (a *app) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case callback:
		msg()
	case tea.KeyPressMsg, tea.PasteMsg:
		a.input.receive(msg, time.Now())
	case tea.MouseClickMsg:
		a.mouseClick(msg.Mouse())
	case tea.MouseWheelMsg:
		a.mouseWheel(msg.Mouse())
	case tea.WindowSizeMsg:
		a.screen = draw.Size{W: msg.Width, H: msg.Height}
	default:
		a.learnTerminal(msg)
	}
	a.followDialog(false)
	a.input.drain()
	a.arrange()
	if a.browser != nil && a.page.Seq > 0 && a.page.Blocked == nil && !a.jobs.job.needsPage() {
		a.layers.find[pane]().refresh()
		a.side.refresh()
	}
	a.jobs.animate()
	commands := a.commands
	a.commands = nil
	return a, tea.Batch(commands...)
}

// callback is the message by which background work hands its outcome over: Update
// calls it, so it alone may touch the app.
type callback func()

func (a *app) emit(cmd tea.Cmd) { a.commands = append(a.commands, cmd) }

// after calls f on the UI's goroutine once some time has passed.
func (a *app) after(wait time.Duration, f callback) {
	a.emit(tea.Tick(wait, func(time.Time) tea.Msg { return f }))
}

// spawn runs work on another goroutine, and then what it returns, if anything, on the UI's. A panic becomes the error
// that the TUI ends with: Bubble Tea would print it only after it has let Run return, and so race the process's exit.
func (a *app) spawn(work func() callback) {
	a.emit(func() (msg tea.Msg) {
		defer func() {
			if cause := recover(); cause != nil {
				msg = a.quitWith(fmt.Errorf("a bug in dowser: %v\n\n%s", cause, debug.Stack()))
			}
		}()
		if done := work(); done != nil {
			return done
		}
		return nil
	})
}

func (a *app) quitWith(err error) callback { return func() { a.fatal = err; a.emit(tea.Quit) } }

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

// show takes in a new reading of the browser, unless a later one is on the screen.
func (a *app) show(seen reading) {
	a.status.noteEvents(seen.events)
	a.log.addBackground(seen.events)
	if seen.page.Seq < a.page.Seq || seen.all != a.browser.all.Load() {
		return // a job that has switched to or from all rows brings the right list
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
	return a.layers.find[interface{ Current() (page.Element, bool) }]().Current()
}

// pin makes a target of the very element that the user chose.
func (a *app) pin(e page.Element) actions.Target {
	target := actions.Pinned(e)
	if l := a.layers.find[*lab](); l != nil && e.Index == page.Unlisted {
		target.Selector = l.tried.text // it has no number to go by in the log
	}
	return target
}
