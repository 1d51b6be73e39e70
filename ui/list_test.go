package ui

import (
	"slices"
	"strings"
	"testing"
	"time"

	"dowser/session/page"
)

// button makes a row from a node's number and a label such as "Remove · Teapot".
func button(node int32, label string) page.Element {
	name, context, _ := strings.Cut(label, " · ")
	return page.Element{Ref: page.Ref{Doc: 1, Node: node}, Role: "button", Name: name, Context: context}
}

func snapshot(elements ...page.Element) *page.Snapshot {
	for i := range elements {
		elements[i].Index = i
	}
	return &page.Snapshot{Tab: 1, URL: "http://shop.test/", Elements: elements, Controls: len(elements)}
}

func moment(ms int) time.Time { return time.UnixMilli(int64(ms)) }

func listOf(elements ...page.Element) *list {
	l := newList()
	l.height = 5
	l.show(snapshot(elements...), cause{user: true}, moment(0))
	l.beginAction()
	return l
}

func wantSelected(t *testing.T, l *list, label string) {
	t.Helper()
	if e, _ := l.current(); e.Label() != label {
		t.Errorf("%q is selected, want %q", e.Label(), label)
	}
}

func inSight(l *list) []string {
	var labels []string
	for _, r := range l.rows[l.top:l.end(len(l.rows))] {
		if !r.heading {
			labels = append(labels, r.element.Label())
		}
	}
	return labels
}

func typeNumber(l *list, digits string, at time.Time) number {
	n := number{digits: digits, sight: l.sight(at)}
	n.seek(l)
	return n
}

func byUserOn(e page.Element) cause { return cause{user: true, target: e.Ref} }

func TestCursorFollowsItsElement(t *testing.T) {
	l := listOf(button(1, "Save"), button(2, "Pay"))
	l.selectRow(1)
	l.show(snapshot(button(3, "Advert"), button(1, "Save"), button(2, "Pay")), cause{}, moment(1))
	wantSelected(t, l, "Pay")
}

func TestNothingIsSelectedOnceTheElementLeavesUntilTheUserMoves(t *testing.T) {
	teapot := button(2, "Remove · Teapot")
	l := listOf(button(1, "Home"), teapot, button(3, "Remove · Mug"))
	l.selectRow(1)
	l.show(snapshot(button(1, "Home"), button(3, "Remove · Mug")), byUserOn(teapot), moment(1))
	wantSelected(t, l, "")
	l.move(1)
	wantSelected(t, l, "Remove · Mug")
}

func TestARecycledNodeIsNotTheSelectedElement(t *testing.T) {
	for name, c := range map[string]struct{ before, after []string }{
		"the next row moves up":     {[]string{"Remove · Teapot", "Remove · Mug"}, []string{"Remove"}},
		"a further row fills in":    {[]string{"Remove Teapot", "Remove Mug"}, []string{"Remove Mug", "Remove Jug"}},
		"the rows are all replaced": {[]string{"Remove · Teapot", "Remove · Mug"}, []string{"Remove · Jug", "Remove · Cup"}},
	} {
		t.Run(name, func(t *testing.T) {
			buttons := func(labels []string) (rows []page.Element) {
				for i, label := range labels {
					rows = append(rows, button(int32(i+1), label))
				}
				return rows
			}
			l := listOf(buttons(c.before)...)
			l.selectRow(0)
			l.show(snapshot(buttons(c.after)...), byUserOn(l.snap.Elements[0]), moment(1))
			wantSelected(t, l, "")
		})
	}
}

func TestAButtonThatTheUserToggledStaysSelected(t *testing.T) {
	l := listOf(button(1, "Play"))
	l.selectRow(0)
	l.show(snapshot(button(1, "Pause")), byUserOn(button(1, "Play")), moment(1))
	wantSelected(t, l, "Pause")
}

func TestAButtonThatThePageRelabelledIsLetGo(t *testing.T) {
	l := listOf(button(1, "Cancel"))
	l.selectRow(0)
	l.show(snapshot(button(1, "Buy")), cause{}, moment(1))
	wantSelected(t, l, "")
}

func TestANumberPastTheEndSelectsNothing(t *testing.T) {
	l := listOf(button(1, "Save"), button(2, "Pay"))
	for _, digits := range []string{"12", strings.Repeat("1", 30)} {
		typeNumber(l, "1", moment(1))
		n := typeNumber(l, digits, moment(1))
		wantSelected(t, l, "")
		if !strings.Contains(n.objection, "from 0 to 1") {
			t.Errorf("objection: %q", n.objection)
		}
	}
}

func TestANumberMeansWhatItMeantAtItsFirstDigit(t *testing.T) {
	l := listOf(button(1, "Save"), button(2, "Pay"))
	n := typeNumber(l, "0", moment(1))
	l.show(snapshot(button(3, "Advert"), button(1, "Save"), button(2, "Pay")), cause{}, moment(2))
	n.digits += "1"
	n.seek(l)
	wantSelected(t, l, "Pay")
	if n.objection != "" {
		t.Errorf("objection: %q", n.objection)
	}
}

func TestANumberWhoseElementLeftSelectsNothing(t *testing.T) {
	l := listOf(button(1, "Save"), button(2, "Pay"))
	n := number{digits: "0", sight: l.sight(moment(1))}
	l.show(snapshot(button(2, "Pay")), cause{user: true}, moment(2))
	n.seek(l)
	wantSelected(t, l, "")
}

func TestANumberThatWasJustGivenAwayOnlySelects(t *testing.T) {
	for name, c := range map[string]struct {
		by      cause
		typedAt int
		objects bool
	}{
		"by the page, just now":    {cause{}, 5900, true},
		"by the page, a while ago": {cause{}, 6100, false},
		"by the user's own action": {cause{user: true}, 5100, false},
	} {
		t.Run(name, func(t *testing.T) {
			l := listOf(button(1, "Save"))
			l.show(snapshot(button(2, "Delete"), button(1, "Save")), c.by, moment(5000))
			l.show(snapshot(button(2, "Delete"), button(1, "Save")), cause{}, moment(5050))
			n := typeNumber(l, "0", moment(c.typedAt))
			wantSelected(t, l, "Delete")
			if (n.objection != "") != c.objects {
				t.Errorf("objection: %q", n.objection)
			}
		})
	}
}

func TestAChangeByThePageThatKeptTheNumbersIsNoObjection(t *testing.T) {
	l := listOf(button(1, "Remove · Teapot"), button(2, "Remove · Mug"))
	l.show(snapshot(button(1, "Remove · Teapot"), button(2, "Remove · Mug")), cause{}, moment(5000))
	l.show(snapshot(button(2, "Remove · Mug")), cause{user: true}, moment(5100))
	if n := typeNumber(l, "0", moment(5200)); n.objection != "" {
		t.Error(n.objection)
	}
}

func TestRowsThatANewPageFillsInWhileItLoadsAreNotMarked(t *testing.T) {
	l := listOf()
	l.show(snapshot(button(1, "Home")), cause{user: true}, moment(1))
	l.show(snapshot(button(1, "Home"), button(2, "Pay")), cause{user: true}, moment(2))
	l.show(snapshot(button(1, "Home"), button(2, "Pay"), button(3, "Advert")), cause{}, moment(3))
	if len(l.marks) != 1 || l.marks[button(3, "").Ref] != markAdded {
		t.Errorf("marks: %v", l.marks)
	}
}

func TestADialogThatOpensIsBroughtIntoViewThroughTheFilter(t *testing.T) {
	var rows []page.Element
	for node := range int32(20) {
		rows = append(rows, button(node+1, "Remove"))
	}
	l := listOf(rows...)
	l.setFilter("remove")
	confirm := button(99, "Yes")
	confirm.Group = &page.Group{Role: "dialog"}
	l.show(snapshot(append(slices.Clone(rows), button(98, "Other"), confirm)...), cause{}, moment(1))
	if got := inSight(l); !slices.Contains(got, "Yes") || slices.Contains(got, "Other") {
		t.Errorf("in sight: %v", got)
	}
	wantSelected(t, l, "Remove")
}

func TestFilterKeepsNumbersAndSelectsTheBestMatch(t *testing.T) {
	l := listOf(button(1, "Home"), button(2, "Do not save"), button(3, "Save as"), button(4, "Save"))
	l.setFilter("SAVE")
	if e, _ := l.current(); e.Index != 3 || len(l.rows) != 3 {
		t.Errorf("selected %s among %v", e, inSight(l))
	}
	l.setFilter("nothing")
	wantSelected(t, l, "")
}

func TestFilterPrefersTextToItsContainerButForADrop(t *testing.T) {
	column, text := button(1, "Done · div"), button(2, "Done")
	column.Kind, text.Kind = page.Container, page.Text
	l := listOf(column, text)
	l.setFilter("done")
	wantSelected(t, l, "Done")
	l.filter.dropping = true
	l.setFilter("done")
	wantSelected(t, l, "Done · div")
}

func TestANumberSelectsThroughTheFilterAndKeepsIt(t *testing.T) {
	l := listOf(button(1, "Home"), button(2, "Pay"), button(3, "Save"))
	l.setFilter("save")
	typeNumber(l, "1", moment(5000))
	wantSelected(t, l, "Pay")
	typeNumber(l, "2", moment(5000))
	if got := inSight(l); !slices.Equal(got, []string{"Save"}) {
		t.Errorf("in sight: %v", got)
	}
}

func TestANewDocumentLiftsTheFilterAndHasNoMarks(t *testing.T) {
	l := listOf(button(1, "Save"))
	l.setFilter("save")
	next := button(1, "Home")
	next.Ref.Doc = 2
	l.show(snapshot(next), cause{user: true}, moment(1))
	if got := inSight(l); len(got) != 1 || len(l.marks) != 0 || l.selected {
		t.Errorf("in sight %v, marks %v, selected %v", got, l.marks, l.selected)
	}
}

func TestMarksShowWhatChangedSinceTheLastAction(t *testing.T) {
	l := listOf(button(1, "Play"), button(2, "Same"))
	l.beginAction()
	l.show(snapshot(button(1, "Pause"), button(2, "Same")), cause{user: true}, moment(1))
	l.show(snapshot(button(1, "Pause"), button(2, "Same"), button(3, "New")), cause{}, moment(2))
	if len(l.marks) != 2 || l.marks[button(1, "").Ref] != markChanged || l.marks[button(3, "").Ref] != markAdded {
		t.Errorf("marks: %v", l.marks)
	}
}

func TestMovingSkipsHeadings(t *testing.T) {
	first, second := button(1, "Home"), button(2, "Pay")
	first.Group, second.Group = &page.Group{Ref: page.Ref{Node: 8}}, &page.Group{Ref: page.Ref{Node: 9}}
	l := listOf(first, second)
	for _, step := range []struct {
		by   int
		want string
	}{{1, "Home"}, {1, "Pay"}, {1, "Pay"}, {-1, "Home"}, {-1, "Home"}} {
		l.move(step.by)
		wantSelected(t, l, step.want)
	}
}
