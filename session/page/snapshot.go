package page

// Snapshot is a tab's list at one moment. It is never changed once made, so
// goroutines may share it.
type Snapshot struct {
	Tab   int    `json:"tab"`
	URL   string `json:"url"`
	Title string `json:"title"`
	// Status is the HTTP status of the document, when it is an error.
	Status int `json:"status,omitempty"`
	// Blocked says why the page cannot be read, and how to go on. There are no elements then.
	Blocked *Error  `json:"blocked,omitempty"`
	Dialog  *Dialog `json:"dialog,omitempty"`
	// Limit says what was left out because the page is past a stated limit.
	Limit string `json:"limit,omitempty"`
	// Elements are the numbered rows: controls in page order, then, in a list
	// of everything, text and containers in page order. Elements[i].Index is i.
	Elements []Element `json:"elements"`

	// Controls is how many of Elements are controls.
	Controls int `json:"-"`
	// Texts are the page's blocks of text, whether or not they are numbered.
	Texts []Element `json:"-"`
	// Drawing is set if much of the page is a canvas, which can change without a change in any row.
	Drawing bool `json:"-"`
	// Seq is higher in a snapshot that was taken later.
	Seq uint64 `json:"-"`
}

// Find returns the numbered row of a node.
func (s *Snapshot) Find(ref Ref) (Element, bool) {
	if s != nil {
		for i := range s.Elements {
			if s.Elements[i].Ref == ref {
				return s.Elements[i], true
			}
		}
	}
	return Element{}, false
}

// Number gives e the number that its node has in s, or none.
func (s *Snapshot) Number(e Element) Element {
	e.Index = Unlisted
	if row, ok := s.Find(e.Ref); ok {
		e.Index = row.Index
	}
	return e
}

// Tab describes an open tab. Numbers start at 1 and are never reused.
type Tab struct {
	Number  int    `json:"tab"`
	URL     string `json:"url"`
	Title   string `json:"title"`
	Current bool   `json:"current,omitempty"`
	Loading bool   `json:"loading,omitempty"`
}

// Dialog is a question from the browser that waits for the user.
type Dialog struct {
	// Type is alert, confirm, prompt, beforeunload, auth (HTTP authentication)
	// or file (a file chooser, which does not block the page).
	Type    string `json:"type"`
	Message string `json:"message,omitempty"`
	Default string `json:"default,omitempty"`
}

// Settling is how the wait for an action's work ended.
type Settling struct {
	Settled bool
	// Pending names the work that was still running at the limit.
	Pending []string
	// Redrawn is set if the action saw the page move or draw something, which a list need not show.
	Redrawn bool
}

// Phase is a stage of an action.
type Phase string

// The phases, in the order in which a click goes through them.
const (
	PhaseCheck  Phase = "check"
	PhaseWait   Phase = "wait"
	PhaseScroll Phase = "scroll"
	PhaseMove   Phase = "move"
	PhasePress  Phase = "press"
	PhaseLoad   Phase = "load"
	PhaseSettle Phase = "settle"
)

// Progress reports the phase that a running action has reached.
type Progress struct {
	Phase Phase
	// Detail says what is being waited for: "covered by div#promo".
	Detail string
	// Pointer is where the pointer is, in the tab's viewport.
	Pointer Point
}
