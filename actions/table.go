package actions

// table lists the verbs and then the agent tools, in the order of the manual.
// A new one needs an entry here, and a type with a row method.
func table() []Args {
	return []Args{
		&Visit{}, &Back{}, &Forward{}, &Reload{}, &Stop{}, &Tab{}, &Set{},
		&Click{}, &DoubleClick{}, &RightClick{}, &Hover{}, &HoverClick{}, &Drag{}, &Scroll{},
		&Type{}, &Press{}, &Select{}, &Upload{}, &Dialog{}, &Auth{},
		&List{}, &Find{}, &Wait{}, &Expect{}, &Screenshot{}, &SaveState{}, &Note{}, &Bug{},
		&Match{}, &Selectors{},
		&browserVisit{}, &browserClick{}, &browserInput{}, &browserScroll{direction: ModeDown}, &browserScroll{direction: ModeUp},
		&browserFind{}, &browserScreenshot{}, &browserState{}, &hoverAction{},
	}
}

// Mode is a keyword of a step: the "before" of a drag.
type Mode string

// The keywords.
const (
	ModeNew       Mode = "new"
	ModeClose     Mode = "close"
	ModeBefore    Mode = "before"
	ModeOn        Mode = "on"
	ModeAfter     Mode = "after"
	ModeBy        Mode = "by"
	ModeDown      Mode = "down"
	ModeUp        Mode = "up"
	ModeAccept    Mode = "accept"
	ModeDismiss   Mode = "dismiss"
	ModeVisible   Mode = "visible"
	ModeHidden    Mode = "hidden"
	ModeChecked   Mode = "checked"
	ModeUnchecked Mode = "unchecked"
	ModeText      Mode = "text"
	ModeValue     Mode = "value"
	ModeURL       Mode = "url"
	ModeViewport  Mode = "viewport"
)
