package inpage

import "dowser/session/page"

// In these stubs, node 0 stands for an end of the drag that is in another document.

// HandleOf is the node by which another is dragged, which may be itself.
func HandleOf(node int32) Call[int32] { return call[int32]("handleOf", node) }

// ClearEndsOfEdges scrolls both ends away from the edges of their panes, and gives the way between them.
func ClearEndsOfEdges(source, destination int32) Call[page.Point] {
	return call[page.Point]("clearEndsOfEdges", source, destination)
}

// WatchDrag has a document record what a drag changes, and says whether it shows a canvas.
func WatchDrag(source int32) Call[bool] { return call[bool]("watchDrag", source) }

// DragState is what a page has made of a drag so far.
type DragState struct {
	// Native and Refused say that it has begun or cancelled an HTML5 drag, and Reacted that its DOM has changed.
	Native, Refused, Reacted bool
	// Stray is set if the browser has lifted something other than what was pressed.
	Stray bool
}

// CheckDrag looks at the drag that is being watched.
func CheckDrag() Call[DragState] { return call[DragState]("dragState") }

// Correction is the drag that takes an item from where a list has put it to where it is wanted.
type Correction struct {
	Source, Destination int32
	After               bool
	// Beyond is how far outside the destination's side to let go.
	Beyond float64 `json:"beyond"`
}

// PlanDrop says where the drag is to end: "on", "before" or "after" a node. correction is nil for a step's first drag.
func PlanDrop(destination, source int32, place string, correction *Correction) Command {
	return command("planDrop", destination, source, place, correction)
}

// DropAim is where the pointer goes next. With no points and no problem, it is where it is to be let go.
type DropAim struct {
	Opening
	// Node is what the point is on, and Heading the direction to arrive in.
	Node    int32
	Heading page.Point
	// Edge is where the destination came into its pane, if that had to be scrolled.
	Edge *page.Point
	// Drifted is set when the page had scrolled the last aim away.
	Drifted bool
}

// NextAim steers the planned drop. arrived says whether the pointer has been to the last aim.
func NextAim(arrived bool) Call[*DropAim] { return call[*DropAim]("nextAim", arrived) }

// AwaitPolling waits for a library that reads the pointer on a timer, if there may be a list to sort.
func AwaitPolling() Command { return command("awaitPolling") }

// Sorted is where a list has put an item. Place counts from 1, and is 0 if it is not in that list.
type Sorted struct {
	Right, Moved bool
	// Declined is set if rows slid aside for a drop on one of them, and the page then kept its order.
	Declined       bool
	Place, Of      int
	Previous, Next string
	Again          *Correction
}

// CheckSorting is nil if the dropped item is no list's.
func CheckSorting() Call[*Sorted] { return call[*Sorted]("sortOutcome") }

// DragOutcome is what a drag has changed in one document.
type DragOutcome struct {
	DragState
	// Inside and Gone tell of the source: it is in the destination now, or nowhere.
	Dropped, Inside, Gone, Changed, Selected bool
	// By is how far the source has moved.
	By *page.Point
	// Value is a slider's, if it has changed.
	Value string
	// Appeared holds the words, if it has any, of the new element that is nearest to the drop.
	Appeared *string
}

// CheckDrop looks at a document once the drag is over.
func CheckDrop(destination int32) Call[DragOutcome] {
	return call[DragOutcome]("dragOutcome", destination)
}
