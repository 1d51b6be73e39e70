package list

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"dowser/session/page"
)

// ReadingTime is how long a user may take from a change on the screen to a key that heeds it.
const ReadingTime = time.Second

// replaced is a change of list that the page made by itself.
type replaced struct {
	before, after []page.Element
	at            time.Time
}

// Seen is what the screen showed when a key was pressed, and just before.
type Seen struct {
	List    *page.Snapshot
	earlier []replaced
}

// Seen returns the list as it is, with its changes within ReadingTime.
func (l *List) Seen(now time.Time) Seen {
	past := func(r replaced) bool { return now.Sub(r.at) > ReadingTime }
	return Seen{l.snap, slices.DeleteFunc(slices.Clone(l.recent), past)}
}

// ChooseNumber moves the cursor to the element that a number meant when it was seen.
// It returns why an action key must not act on that, if it must not.
func (l *List) ChooseNumber(digits string, seen Seen) (objection string) {
	l.selected = false
	rows := seen.List.Elements
	index, err := strconv.Atoi(digits)
	switch {
	case len(rows) == 0:
		return fmt.Sprintf("There is no element %s: no list was on the screen", digits)
	case err != nil || index >= len(rows):
		return fmt.Sprintf("There is no element %s: the numbers go from 0 to %d", digits, len(rows)-1)
	}
	meant := rows[index]
	if now, listed := l.snap.Find(meant.Ref); !listed {
		return fmt.Sprintf("%s has left the page", meant)
	} else if !SameLabel(meant, now) {
		return fmt.Sprintf("%s has become %s", meant, now)
	}
	l.Choose(meant.Ref)
	for _, r := range seen.earlier {
		if index >= len(r.before) || (index < len(r.after) && SameLabel(r.before[index], r.after[index])) {
			continue // this change took the number from no element
		}
		if was := r.before[index]; !SameLabel(was, meant) {
			return fmt.Sprintf("The page has just renumbered: %s is now %s. Only selected; press the key again to act on it", was, meant)
		}
	}
	return ""
}
