package session

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"dowser/session/inpage"
	"dowser/session/internal/parallel"
	"dowser/session/page"
)

// scanner lists one document. It owns the last scan, against which the page sends only what differs.
type scanner struct {
	world *world
	// scanned can be read while a scan is running.
	scanned atomic.Bool

	// mu lets one scan run at a time, and guards last. It is taken before the session's lock, never after.
	mu   sync.Mutex
	last documentScan
}

// documentScan is one document's rows at one moment. They are never changed.
type documentScan struct {
	number       int
	rows         []row
	title, limit string
	drawing      bool
	took         time.Duration
}

// scan lists the document, and does so again if that turns up style sheets or shadow roots that only CDP can reach.
func (sc *scanner) scan(ctx context.Context, request inpage.ScanRequest) (documentScan, error) {
	sc.mu.Lock()
	defer sc.mu.Unlock()
	w := sc.world
	for {
		began := time.Now()
		request.Held, request.Live = sc.last.number, w.renderer.tab.s.changes.watched.Load()
		answer, err := w.askWithin(ctx, sc.timeout(), inpage.Scan(request))
		if err != nil {
			return documentScan{}, err
		}
		sc.last = documentScan{
			number:  answer.Number,
			rows:    w.applyChanges(sc.last.rows, answer.Changes),
			title:   page.Clean(answer.Title),
			limit:   answer.Limit,
			drawing: answer.Drawing,
			took:    time.Since(began),
		}
		sc.scanned.Store(true)
		copied, found := sc.copySheets(ctx, answer.Sheets), false
		if answer.Parsed {
			found, err = w.findClosedRoots(ctx, sc.timeout())
		}
		if err != nil || !copied && !found {
			return sc.last, err
		}
	}
}

// timeout is how long a call that reads the whole document may take: longer on a page that was slow to scan.
func (sc *scanner) timeout() time.Duration {
	const slowdown, firstScan = 3, 2
	usual := sc.world.renderer.tab.s.opts.answerTimeout()
	if sc.last.number == 0 {
		return firstScan * usual
	}
	return usual + slowdown*sc.last.took
}

// copySheets gives the in-page code the text of style sheets from another
// origin or from files, for their hover rules. It reports whether there was any.
func (sc *scanner) copySheets(ctx context.Context, urls []string) bool {
	w := sc.world
	var copied atomic.Bool
	parallel.Each(urls, func(_ int, url string) {
		// The browser may ask the server again, and a sheet is not worth a long wait.
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		var sheet proto.PageGetResourceContentResult
		if w.renderer.call(ctx, proto.PageGetResourceContent{FrameID: w.frame, URL: url}, &sheet) == nil && !sheet.Base64Encoded {
			w.send(inpage.AddSheetCopy(url, sheet.Content))
			copied.Store(true)
		}
	})
	return copied.Load()
}
