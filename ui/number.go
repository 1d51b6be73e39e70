package ui

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"dowser/session/page"
)

// readingTime is how long a user may take from reading a number to typing it.
const readingTime = time.Second

// replaced is a list that the page changed by itself, and when.
type replaced struct {
	snap *page.Snapshot
	at   time.Time
}

// sight is what the screen showed when a key was pressed, and just before.
type sight struct {
	snap    *page.Snapshot
	earlier []replaced
}

func (l *list) remember(old *page.Snapshot, by cause, now time.Time) {
	l.recent = l.sight(now).earlier
	if !by.user {
		l.recent = append(l.recent, replaced{old, now})
	}
}

func (l *list) sight(now time.Time) sight {
	past := func(r replaced) bool { return now.Sub(r.at) > readingTime }
	return sight{l.snap, slices.DeleteFunc(slices.Clone(l.recent), past)}
}

// number is an element's number as it is being typed.
type number struct {
	digits string
	// sight is that of the first digit: it fixes what the number means.
	sight sight
	// objection says why an action key must not act on the number, if it must not.
	objection string
}

// seek moves the cursor to the element that the number meant.
func (n *number) seek(l *list) {
	l.selected, n.objection = false, ""
	seen := n.sight.snap.Elements
	index, err := strconv.Atoi(n.digits)
	switch {
	case len(seen) == 0:
		n.objection = fmt.Sprintf("There is no element %s: no list was on the screen", n.digits)
		return
	case err != nil || index >= len(seen):
		n.objection = fmt.Sprintf("There is no element %s: the numbers go from 0 to %d", n.digits, len(seen)-1)
		return
	}
	meant := seen[index]
	if now, listed := l.snap.Find(meant.Ref); !listed {
		n.objection = fmt.Sprintf("%s has left the page", meant)
		return
	} else if !sameLabel(meant, now) {
		n.objection = fmt.Sprintf("%s has become %s", meant, now)
		return
	}
	l.choose(meant.Ref)
	for _, r := range n.sight.earlier {
		if index < len(r.snap.Elements) && !sameLabel(r.snap.Elements[index], meant) {
			n.objection = fmt.Sprintf("The page has just renumbered: %s is now %s. Only selected; press the key again to act on it",
				r.snap.Elements[index], meant)
			return
		}
	}
}
