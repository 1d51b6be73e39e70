package session_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"testing"

	"dowser/session"
	"dowser/session/page"
	"dowser/session/query"
	"dowser/session/selector"
	"dowser/session/sessiontest"
)

var (
	wholeMatrix = flag.Bool("drags", false, "run the whole matrix of drags, and not a sample")
	matrixSeed  = flag.Uint64("drags.seed", 1, "the seed that picks the matrix's moves")
)

// scene is what testdata/libraries/drags.jsx draws.
type scene struct {
	Library string `json:"library"`
	Layout  string `json:"layout"`
	// Sizes are those of the rows, in turn.
	Sizes   []int      `json:"sizes"`
	Gap     int        `json:"gap"`
	Handles bool       `json:"handles"`
	Lists   [][]string `json:"lists"`
	// From and To place two boxes, or two nodes.
	From page.Point `json:"from"`
	To   page.Point `json:"to"`
}

func (s scene) String() string { return fmt.Sprintf("%s,%v,gap=%d", s.Layout, s.Sizes, s.Gap) }

// leftOut gives the reason why nobody could sort a scene, if there is one.
func (s scene) leftOut() string {
	switch {
	case s.Library == "pangea" && s.Layout == "grid":
		return "hello-pangea has no grids"
	case s.Library == "dndKit" && s.Layout == "board":
		return "dnd-kit leaves the move between lists to the application"
	case s.Layout == "grid" && len(s.Sizes) > 1:
		return "cells of several sizes make no grid"
	}
	return ""
}

func listScenes(library string, random *rand.Rand) (scenes []scene) {
	names := func(prefix string, count int) (list []string) {
		for i := range count {
			list = append(list, fmt.Sprint(prefix, i+1))
		}
		return list
	}
	for _, layout := range []string{"column", "row", "grid", "board", "pane"} {
		lists := [][]string{names("a", 6)}
		switch layout {
		case "board":
			lists = [][]string{names("a", 3), names("b", 3)}
		case "pane":
			lists = [][]string{names("a", 30)}
		}
		for _, sizes := range [][]int{{12}, {24}, {60}, {18, 70, 32}} {
			for _, gap := range []int{0, 3, 16} {
				s := scene{Library: library, Layout: layout, Sizes: sizes, Gap: gap, Handles: random.IntN(3) == 0, Lists: lists}
				if s.leftOut() == "" {
					scenes = append(scenes, s)
				}
			}
		}
	}
	return scenes
}

// randomMove picks a drag that changes the lists, and returns them as it should leave them. One in three is to the next row.
func randomMove(lists [][]string, random *rand.Rand) (move, [][]string) {
	all := slices.Concat(lists...)
	from, to := random.IntN(len(all)), random.IntN(len(all))
	if random.IntN(3) == 0 {
		to = min(max(from+2*random.IntN(2)-1, 0), len(all)-1)
	}
	m := move{from: all[from], to: all[to], place: session.Place(random.IntN(3))}
	var after [][]string
	for _, list := range lists {
		rest := slices.DeleteFunc(slices.Clone(list), func(name string) bool { return name == m.from })
		if at := slices.Index(rest, m.to); at >= 0 {
			if m.place == session.After || (m.place == session.On && len(rest) < len(list) && from < to) {
				at++
			}
			rest = slices.Insert(rest, at, m.from)
		}
		after = append(after, rest)
	}
	if m.want = wordsFor(after); from == to || m.want == wordsFor(lists) {
		return randomMove(lists, random)
	}
	return m, after
}

func wordsFor(lists [][]string) string {
	var words []string
	for _, list := range lists {
		words = append(words, strings.Join(list, " "))
	}
	return strings.TrimSpace(strings.Join(words, " | "))
}

// sampleOf is all of some scenes, or a few that the seed picks.
func sampleOf(scenes []scene, count int, random *rand.Rand) []scene {
	if *wholeMatrix {
		return scenes
	}
	random.Shuffle(len(scenes), func(i, j int) { scenes[i], scenes[j] = scenes[j], scenes[i] })
	return scenes[:count]
}

// show loads a scene in a fresh tab.
func show(t *testing.T, bundle []byte, s scene) *driver {
	t.Helper()
	encoded, err := json.Marshal(s)
	if err != nil {
		t.Fatal(err)
	}
	return driveSite(t, sessiontest.Start(t), serveBundle(t, "", bundle, url.PathEscape(string(encoded))))
}

func (d *driver) find(text string) page.Element {
	d.t.Helper()
	parsed, err := selector.Parse(text)
	d.must(err)
	e, _, err := d.tab().Finder.Resolve(d.ctx, parsed, query.Want{})
	d.must(err)
	return e
}

// dragAndRead drags between two selectors, and checks the remark and what the library has reported.
func (d *driver) dragAndRead(from string, place session.Place, to, remark, want string) {
	d.t.Helper()
	destination := d.find(to)
	err := d.remarked(d.tab().Mouse.Drag(d.ctx, d.find(from), session.Drop{Destination: &destination, Place: place}))
	got := strings.TrimPrefix(d.find("output").Label(), "Reported ")
	if err != nil || got != want || !strings.Contains(d.remark, remark) {
		d.t.Fatalf("drag %s %s %s: the page has %q, want %q\nremark %q, want %q; error: %v\n%s", from, place, to, got, want, d.remark, remark, err, d.URL)
	}
}

func TestDragMatrix(t *testing.T) {
	t.Parallel()
	const movesEach = 2
	bundle := bundleOf(t, "drags.jsx")
	for i, library := range []string{"jQueryUI", "sortable", "sortableFallback", "dragula", "dndKit", "pangea", "reactAria", "byHalf", "byIndex"} {
		random := rand.New(rand.NewPCG(*matrixSeed, uint64(i)))
		for _, s := range sampleOf(listScenes(library, random), 2, random) {
			random := rand.New(rand.NewPCG(random.Uint64(), 0)) // so that -run picks the same moves
			t.Run(library+"/"+s.String(), func(t *testing.T) {
				t.Parallel()
				d, lists := show(t, bundle, s), s.Lists
				for range movesEach {
					var m move
					m, lists = randomMove(lists, random)
					list := lists[slices.IndexFunc(lists, func(list []string) bool { return slices.Contains(list, m.from) })]
					remark := fmt.Sprintf("it moved to place %d of %d", slices.Index(list, m.from)+1, len(list))
					source := `//span[.="` + m.from + `"]`
					if library == "reactAria" && s.Handles {
						source += "/../button"
					}
					d.dragAndRead(source, m.place, `//span[.="`+m.to+`"]`, remark, m.want)
				}
			})
		}
	}

	random := rand.New(rand.NewPCG(*matrixSeed, 0))
	for _, kind := range []struct {
		library                string
		sizes                  []int
		from, to, remark, want string
	}{
		{"boxes", []int{20, 40, 90}, "text=Pin", "text=Room", "it moved by", "inside"},
		{"reactFlow", []int{6, 10, 20}, ".source", ".target", "appeared", "Start to End"},
	} {
		var scenes []scene
		for _, size := range kind.sizes {
			// The destination lies in each of the eight directions in turn.
			for _, way := range []page.Point{{X: -1, Y: -1}, {Y: -1}, {X: 1, Y: -1}, {X: -1}, {X: 1}, {X: -1, Y: 1}, {Y: 1}, {X: 1, Y: 1}} {
				from, far := page.Point{X: 400, Y: 260}, float64(120+random.IntN(80))
				to := page.Point{X: from.X + way.X*far, Y: from.Y + way.Y*far}
				scenes = append(scenes, scene{Library: kind.library, Layout: fmt.Sprint(way), Sizes: []int{size}, From: from, To: to})
			}
		}
		for _, s := range sampleOf(scenes, 1, random) {
			t.Run(kind.library+"/"+s.String(), func(t *testing.T) {
				t.Parallel()
				show(t, bundle, s).dragAndRead(kind.from, session.On, kind.to, kind.remark, kind.want)
			})
		}
	}
}
