package inpage

import "dowser/session/page"

// FieldTraits say what kind of field an element is.
type FieldTraits struct {
	Node       int32
	Takes      page.Takes
	Type, Role string
	// Opener says how what is no text field is made to take keys: by "click", by "focus", or not at all.
	Opener string

	Text, Native, Picked, Multiline, Multiple, Disabled, ReadOnly bool
	// Drawn is an editor that draws its own text, Code that or any other code editor, and Part a piece of rich text.
	Drawn, Code, Part bool
	// Box may be one of a split code's or date's, Listed has a datalist, PopsUp shows options, and keys activate a Widget.
	Box, Listed, PopsUp, Widget bool
}

// InspectField describes the field that a node is, labels or wraps.
func InspectField(node int32) Call[*FieldTraits] { return call[*FieldTraits]("inspectField", node) }

// FocusedNode is the node that has the focus, or 0.
func FocusedNode() Call[int32] { return call[int32]("focusedNode") }

// RefuseKeys has a document swallow any key until the action ends.
func RefuseKeys() Command { return command("refuseKeys") }

// Focus says which Field takes the keys or, if it has Lost the focus, what has that instead.
type Focus struct {
	Field   FieldTraits
	Lost    bool
	Culprit *Culprit
}

// HoldKeys focuses a node, unless a click has, and lets keys reach it alone: see input/keyguard.js.
func HoldKeys(node int32, text string, clicked bool) Call[*Focus] {
	return call[*Focus]("holdKeys", node, text, clicked)
}

// SentKeys is what has become of the keys since the last pause.
type SentKeys struct {
	Focus
	// Deferred is set if the page put off work until after a key, and Strayed if a key went to another element.
	Deferred, Strayed bool
	// IgnoredBreak is set if an editor has ignored the command for a new paragraph.
	IgnoredBreak bool
	// Arrived is negative in a document that cannot count them.
	Arrived int
}

// PauseTyping checks the keys so far. If it waits, the page first runs its due tasks, and with forTimers its short timers.
func PauseTyping(waits, forTimers bool) Call[SentKeys] {
	return call[SentKeys]("pauseTyping", waits, forTimers)
}

// SelectContent selects the held field's content, and says whether there is any. slowly waits for its select event.
func SelectContent(slowly bool) Call[bool] { return call[bool]("selectContent", slowly) }

// AwaitSelectAll gives an editor time to act on the key for select-all.
func AwaitSelectAll() Command { return command("awaitSelectAll") }

// FirstKey says whether old text Survives the first key, and which Field takes the keys by then.
type FirstKey struct {
	Survives bool
	Field    FieldTraits
}

// CheckFirstKey looks at the held field once it has had one key.
func CheckFirstKey(typed string) Call[*FirstKey] { return call[*FirstKey]("checkFirstKey", typed) }

// CheckErasure counts the characters that are left of the held field's old text.
func CheckErasure() Call[int] { return call[int]("checkErasure") }

// PasteText offers the held field a paste, and says whether the page took it.
func PasteText(text string) Call[bool] { return call[bool]("pasteText", text) }

// Verdict is how typing went.
type Verdict string

// The verdicts. Any other says that the keys were ignored.
const (
	Same    Verdict = "same"    // the field holds the text
	Other   Verdict = "other"   // the page has made something else of it
	Kept    Verdict = "kept"    // old text is there beside it
	Undone  Verdict = "undone"  // the page has put the old text back
	Taken   Verdict = "taken"   // a canvas has cancelled the keys' default action
	Unknown Verdict = "unknown" // a canvas has given no sign
)

// Typed is a verdict, and what the field holds unless that is a secret.
type Typed struct {
	Verdict Verdict
	Value   *string
}

// CheckTyping judges the held field's content, and lets keys go anywhere again.
func CheckTyping(text string) Call[Typed] { return call[Typed]("checkTyping", text) }

// SetPicked sets a date, a time or a colour, and says whether the field takes that value.
func SetPicked(node int32, value string) Call[bool] { return call[bool]("setPicked", node, value) }

// Approach is the Key that ends a slider's move, if one is needed, or the Nearest value that it takes and its limits.
type Approach struct{ Key, Nearest, Min, Max, Step string }

// ApproachValue sets a native slider one key press short of a value.
func ApproachValue(node int32, value float64) Call[*Approach] {
	return call[*Approach]("approachValue", node, value)
}

// SliderValue is nil for a slider that does not say.
func SliderValue(node int32) Call[*float64] { return call[*float64]("sliderValue", node) }

// Option is one of a select's, a datalist's or a list box's.
type Option struct {
	Label    string `json:"label"`
	Value    string `json:"value"`
	Disabled bool   `json:"disabled"`
	// Node is set for one that the page draws itself, and HasState if that says whether it is Chosen.
	Node             int32
	Chosen, HasState bool
}

// OptionsOf lists the options of a node, or of the select that has replaced it.
func OptionsOf(node int32) Call[[]Option] { return call[[]Option]("optionsOf", node) }

// PageVersion goes up whenever the DOM changes.
func PageVersion() Call[int] { return call[int]("pageVersion") }

// MatchOption is the index of the option that a text names, or -1.
func MatchOption(options []Option, text string) Call[int] {
	return call[int]("matchOption", options, text)
}

// ChooseOptions chooses in a select, or says that ArrowDown will now make the choice.
func ChooseOptions(node int32, indexes []int) Call[bool] {
	return call[bool]("chooseOptions", node, indexes)
}

// FinishChoosing makes the choice by script if the page kept that key from making it.
func FinishChoosing(node int32, indexes []int) Command {
	return command("finishChoosing", node, indexes)
}
