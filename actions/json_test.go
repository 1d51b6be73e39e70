package actions_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"dowser/actions"
	"dowser/session/page"
)

func TestTheListsJSONIsWhatItsTagsSay(t *testing.T) {
	groups := rapid.SampledFrom([]*page.Group{nil, {Role: "main"}, {Role: "dialog", Name: `"Sure?"`}})
	text := rapid.OneOf(rapid.String(), rapid.Just("\xff"))
	row := rapid.Custom(func(t *rapid.T) page.Element {
		return page.Element{
			Index: rapid.IntRange(0, 99999).Draw(t, "index"), Role: text.Draw(t, "role"), Name: text.Draw(t, "name"), Value: text.Draw(t, "value"),
			Context: text.Draw(t, "context"), Cover: text.Draw(t, "cover"), Group: groups.Draw(t, "group"),
			States: page.States(rapid.Uint16().Draw(t, "states")),
		}
	})
	rapid.Check(t, func(t *rapid.T) {
		list := &page.Snapshot{
			Tab: 2, URL: text.Draw(t, "url"), Title: text.Draw(t, "title"), Status: 404, Limit: text.Draw(t, "limit"),
			Blocked: page.Errorf(page.Crashed, "gone"), Dialog: &page.Dialog{Type: "alert"}, Elements: rapid.SliceOfN(row, 1, 9).Draw(t, "rows"),
		}
		line := (&actions.Result{Page: list}).AppendJSON(nil)
		byReflection, _ := json.Marshal(map[string]any{"page": list})
		var got, want struct{ Page any }
		if json.Unmarshal(line, &got) != nil || json.Unmarshal(byReflection, &want) != nil || !reflect.DeepEqual(got, want) || strings.Contains(string(line), "\n") {
			t.Fatalf("got  %s\nwant %s", line, byReflection)
		}
	})
}

func BenchmarkJSONOf10000Elements(b *testing.B) {
	list, main := &page.Snapshot{}, &page.Group{Role: "main"}
	for i := range 10000 {
		list.Elements = append(list.Elements, page.Element{Index: i, Role: "button", Name: fmt.Sprint("Ship ", i), Group: main, States: page.Offscreen})
	}
	b.Run("AppendJSON", func(b *testing.B) {
		for line := []byte(nil); b.Loop(); {
			line = (&actions.Result{Page: list}).AppendJSON(line[:0])
		}
	})
	b.Run("reflection", func(b *testing.B) {
		for b.Loop() {
			if _, err := json.Marshal(list); err != nil {
				b.Fatal(err)
			}
		}
	})
}
