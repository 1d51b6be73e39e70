package ui

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"dowser/session/page"
)

// readingTime is how long a user may take from a change on the screen to a key that heeds it.
const readingTime = time.Second

// replaced is a change of list that the page made by itself.
type replaced struct {
	before, after []page.Element
	at            time.Time
}

// took returns the element from which the change took a number, if it did.
func (r replaced) took(index int) (page.Element, bool) {
	if index >= len(r.before) || (index < len(r.after) && sameLabel(r.before[index], r.after[index])) {
		return page.Element{}, false
	}
	return r.before[index], true
}

// sight is what the screen showed when a key was pressed, and just before.
type sight struct {
	snap    *page.Snapshot
	earlier []replaced
}

func (l *list) remember(old *page.Snapshot, by cause, now time.Time) {
	l.recent = l.sight(now).earlier
	if !by.user {
		l.recent = append(l.recent, replaced{old.Elements, l.snap.Elements, now})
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
		if was, taken := r.took(index); taken && !sameLabel(was, meant) {
			n.objection = fmt.Sprintf("The page has just renumbered: %s is now %s. Only selected; press the key again to act on it", was, meant)
			return
		}
	}
}
