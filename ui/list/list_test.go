package list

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

func listOf(elements ...page.Element) *List {
	l := New()
	l.Height = 5
	l.Show(snapshot(elements...), Cause{ByUser: true}, moment(0))
	l.BeginAction()
	return l
}

func wantSelected(t *testing.T, l *List, label string) {
	t.Helper()
	if e, _ := l.Current(); e.Label() != label {
		t.Errorf("%q is selected, want %q", e.Label(), label)
	}
}

func inSight(l *List) []string {
	var labels []string
	for _, r := range l.rows[l.Top:l.End()] {
		if !r.heading {
			labels = append(labels, r.element.Label())
		}
	}
	return labels
}

func typeNumber(l *List, digits string, at time.Time) (objection string) {
	return l.ChooseNumber(digits, l.Seen(at))
}

func byUserOn(e page.Element) Cause { return Cause{ByUser: true, Target: e.Ref} }

func TestCursorFollowsItsElement(t *testing.T) {
	l := listOf(button(1, "Save"), button(2, "Pay"))
	l.SelectRow(1)
	l.Show(snapshot(button(3, "Advert"), button(1, "Save"), button(2, "Pay")), Cause{}, moment(1))
	wantSelected(t, l, "Pay")
}

func TestNothingIsSelectedOnceTheElementLeavesUntilTheUserMoves(t *testing.T) {
	teapot := button(2, "Remove · Teapot")
	l := listOf(button(1, "Home"), teapot, button(3, "Remove · Mug"))
	l.SelectRow(1)
	l.Show(snapshot(button(1, "Home"), button(3, "Remove · Mug")), byUserOn(teapot), moment(1))
	wantSelected(t, l, "")
	l.Move(1)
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
			l.SelectRow(0)
			l.Show(snapshot(buttons(c.after)...), byUserOn(l.snap.Elements[0]), moment(1))
			wantSelected(t, l, "")
		})
	}
}

func TestAButtonThatTheUserToggledStaysSelected(t *testing.T) {
	l := listOf(button(1, "Play"))
	l.SelectRow(0)
	l.Show(snapshot(button(1, "Pause")), byUserOn(button(1, "Play")), moment(1))
	wantSelected(t, l, "Pause")
}

func TestAButtonThatThePageRelabelledIsLetGo(t *testing.T) {
	l := listOf(button(1, "Cancel"))
	l.SelectRow(0)
	l.Show(snapshot(button(1, "Buy")), Cause{}, moment(1))
	wantSelected(t, l, "")
}

func TestANumberPastTheEndSelectsNothing(t *testing.T) {
	l := listOf(button(1, "Save"), button(2, "Pay"))
	for _, digits := range []string{"12", strings.Repeat("1", 30)} {
		typeNumber(l, "1", moment(1))
		objection := typeNumber(l, digits, moment(1))
		wantSelected(t, l, "")
		if !strings.Contains(objection, "from 0 to 1") {
			t.Errorf("objection: %q", objection)
		}
	}
}

func TestANumberMeansWhatItMeantAtItsFirstDigit(t *testing.T) {
	l := listOf(button(1, "Save"), button(2, "Pay"))
	seen := l.Seen(moment(1))
	l.ChooseNumber("0", seen)
	l.Show(snapshot(button(3, "Advert"), button(1, "Save"), button(2, "Pay")), Cause{}, moment(2))
	objection := l.ChooseNumber("01", seen)
	wantSelected(t, l, "Pay")
	if objection != "" {
		t.Errorf("objection: %q", objection)
	}
}

func TestANumberWhoseElementLeftSelectsNothing(t *testing.T) {
	l := listOf(button(1, "Save"), button(2, "Pay"))
	seen := l.Seen(moment(1))
	l.Show(snapshot(button(2, "Pay")), Cause{ByUser: true}, moment(2))
	l.ChooseNumber("0", seen)
	wantSelected(t, l, "")
}

func TestANumberThatWasJustGivenAwayOnlySelects(t *testing.T) {
	for name, c := range map[string]struct {
		by      Cause
		typedAt int
		objects bool
	}{
		"by the page, just now":    {Cause{}, 5900, true},
		"by the page, a while ago": {Cause{}, 6100, false},
		"by the user's own action": {Cause{ByUser: true}, 5100, false},
	} {
		t.Run(name, func(t *testing.T) {
			l := listOf(button(1, "Save"))
			l.Show(snapshot(button(2, "Delete"), button(1, "Save")), c.by, moment(5000))
			l.Show(snapshot(button(2, "Delete"), button(1, "Save")), Cause{}, moment(5050))
			objection := typeNumber(l, "0", moment(c.typedAt))
			wantSelected(t, l, "Delete")
			if (objection != "") != c.objects {
				t.Errorf("objection: %q", objection)
			}
		})
	}
}

func TestAChangeByThePageThatKeptTheNumbersIsNoObjection(t *testing.T) {
	l := listOf(button(1, "Remove · Teapot"), button(2, "Remove · Mug"))
	l.Show(snapshot(button(1, "Remove · Teapot"), button(2, "Remove · Mug")), Cause{}, moment(5000))
	l.Show(snapshot(button(2, "Remove · Mug")), Cause{ByUser: true}, moment(5100))
	if objection := typeNumber(l, "0", moment(5200)); objection != "" {
		t.Error(objection)
	}
}

func TestRowsThatANewPageFillsInWhileItLoadsAreNotMarked(t *testing.T) {
	l := listOf()
	l.Show(snapshot(button(1, "Home")), Cause{ByUser: true}, moment(1))
	l.Show(snapshot(button(1, "Home"), button(2, "Pay")), Cause{ByUser: true}, moment(2))
	l.Show(snapshot(button(1, "Home"), button(2, "Pay"), button(3, "Advert")), Cause{}, moment(3))
	if len(l.marks) != 1 || l.marks[button(3, "").Ref].Text != "+ " {
		t.Errorf("marks: %v", l.marks)
	}
}

func TestADialogThatOpensIsBroughtIntoViewThroughTheFilter(t *testing.T) {
	var rows []page.Element
	for node := range int32(20) {
		rows = append(rows, button(node+1, "Remove"))
	}
	l := listOf(rows...)
	l.SetFilter("remove")
	confirm := button(99, "Yes")
	confirm.Group = &page.Group{Role: "dialog"}
	l.Show(snapshot(append(slices.Clone(rows), button(98, "Other"), confirm)...), Cause{}, moment(1))
	if got := inSight(l); !slices.Contains(got, "Yes") || slices.Contains(got, "Other") {
		t.Errorf("in sight: %v", got)
	}
	wantSelected(t, l, "Remove")
}

func TestFilterKeepsNumbersAndSelectsTheBestMatch(t *testing.T) {
	l := listOf(button(1, "Home"), button(2, "Do not save"), button(3, "Save as"), button(4, "Save"))
	l.SetFilter("SAVE")
	if e, _ := l.Current(); e.Index != 3 || len(l.rows) != 3 {
		t.Errorf("selected %s among %v", e, inSight(l))
	}
	l.SetFilter("nothing")
	wantSelected(t, l, "")
}

func TestFilterPrefersTextToItsContainerButForADrop(t *testing.T) {
	column, text := button(1, "Done · div"), button(2, "Done")
	column.Kind, text.Kind = page.Container, page.Text
	l := listOf(column, text)
	l.SetFilter("done")
	wantSelected(t, l, "Done")
	l.ForDrop = true
	l.SetFilter("done")
	wantSelected(t, l, "Done · div")
}

func TestANumberSelectsThroughTheFilterAndKeepsIt(t *testing.T) {
	l := listOf(button(1, "Home"), button(2, "Pay"), button(3, "Save"))
	l.SetFilter("save")
	typeNumber(l, "1", moment(5000))
	wantSelected(t, l, "Pay")
	typeNumber(l, "2", moment(5000))
	if got := inSight(l); !slices.Equal(got, []string{"Save"}) {
		t.Errorf("in sight: %v", got)
	}
}

func TestANewDocumentLiftsTheFilterAndHasNoMarks(t *testing.T) {
	l := listOf(button(1, "Save"))
	l.SetFilter("save")
	next := button(1, "Home")
	next.Ref.Doc = 2
	l.Show(snapshot(next), Cause{ByUser: true}, moment(1))
	if got := inSight(l); len(got) != 1 || len(l.marks) != 0 || l.selected {
		t.Errorf("in sight %v, marks %v, selected %v", got, l.marks, l.selected)
	}
}

func TestMarksShowWhatChangedSinceTheLastAction(t *testing.T) {
	l := listOf(button(1, "Play"), button(2, "Same"))
	l.BeginAction()
	l.Show(snapshot(button(1, "Pause"), button(2, "Same")), Cause{ByUser: true}, moment(1))
	l.Show(snapshot(button(1, "Pause"), button(2, "Same"), button(3, "New")), Cause{}, moment(2))
	if len(l.marks) != 2 || l.marks[button(1, "").Ref].Text != "~ " || l.marks[button(3, "").Ref].Text != "+ " {
		t.Errorf("marks: %v", l.marks)
	}
}

func TestMovingSkipsHeadings(t *testing.T) {
	first, second := button(1, "Home"), button(2, "Pay")
	first.Group, second.Group = &page.Group{Ref: page.Ref{Node: 8}}, &page.Group{Ref: page.Ref{Node: 9}}
	l := listOf(first, second)
	for _, move := range []struct {
		by   int
		want string
	}{{1, "Home"}, {1, "Pay"}, {1, "Pay"}, {-1, "Home"}, {-1, "Home"}} {
		l.Move(move.by)
		wantSelected(t, l, move.want)
	}
}
