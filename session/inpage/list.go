package inpage

import "dowser/session/page"

// The kinds of row that are no element of a list.
const (
	// GroupRow heads the rows of a landmark, a dialog or a menu.
	GroupRow = page.Container + 1 + iota
	// FrameRow stands for the rows of another document.
	FrameRow
)

// The limits of a scan.
const (
	// MaxDepth leaves room on the page's stack, which holds about 1,300 levels of the walk.
	MaxDepth = 1100
	MaxRows  = 250_000
)

// ScanRequest says what a scan is to find out.
type ScanRequest struct {
	// Held is the number of the scan whose rows Go holds.
	Held       int  `json:"held"`
	Containers bool `json:"containers"`
	// Live is set while someone follows the page's own changes.
	Live bool `json:"live"`
	// Offscreen spares the hit tests in a frame that cannot be seen.
	Offscreen bool `json:"offscreen"`
}

// Scanned is one document's list.
type Scanned struct {
	Number int
	Title  string
	// Changes turns the rows that Go holds into the new ones: see encodeChanges in src/list/row.js.
	Changes string
	// Limit is the one that the scan reached, "depth" or "rows", if any.
	Limit string
	// Sheets are the addresses of the style sheets that the page may not read.
	Sheets []string
	// Parsed is set if HTML has been parsed since the last scan, which may hold closed shadow roots.
	Parsed bool
	// Drawing is set if much of the window is a canvas.
	Drawing bool
}

// Scan lists a document.
func Scan(request ScanRequest) Call[Scanned] { return call[Scanned]("scan", request) }

// AddSheetCopy supplies the text of a style sheet that the page may not read.
func AddSheetCopy(url, text string) Command { return command("addSheetCopy", url, text) }

// ClosedRootCount counts the closed shadow roots that the in-page code knows of.
func ClosedRootCount() Call[int] { return call[int]("closedRootCount") }

// AdoptRoot is the function to call on CDP's handle of a closed shadow root, which cannot cross as a value.
const AdoptRoot = "function () { dowser.adoptRoot(this) }"

// DescribeNodes answers with each node's encoded row, or "" for one that has left the page.
func DescribeNodes(nodes []int32) Call[[]string] { return call[[]string]("describeNodes", nodes) }

// Detail is an element's detail with its encoded row.
type Detail struct {
	page.Detail
	Row string
}

// DetailOf answers with nil for a node that has left the page.
func DetailOf(node int32, kind page.Kind) Call[*Detail] { return call[*Detail]("detailOf", node, kind) }

// Field is a text field with its node.
type Field struct {
	page.Field
	Node int32
}

// FieldContents reads a text field and, if it is one box of a split code, the boxes after it.
func FieldContents(node int32) Call[[]Field] { return call[[]Field]("fieldContents", node) }
