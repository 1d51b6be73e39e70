package query

import (
	"context"
	"fmt"
	"slices"

	"dowser/session/inpage"
	"dowser/session/page"
	"dowser/session/selector"
)

// toolMatchesSeen is how many of another tool's matches are looked at for hidden ones.
const toolMatchesSeen = 50

// otherTool is a tool whose selectors dowser reads.
type otherTool struct {
	name     string
	dialect  selector.Dialect
	piercing inpage.Piercing
	// missed says why the tool does not find a match of dowser's.
	missed func(sel *selector.Selector, h *hit) string
	// stops lists what goes wrong with the matches that the tool does find.
	stops func(set *matchSet, first *hit) []Stop
}

// stops runs a selector again as each other tool would, and says where that
// ends badly. ours are dowser's own matches.
func (s searcher) stops(ctx context.Context, sel *selector.Selector, ours []hit) ([]Stop, error) {
	var stops []Stop
	for _, tool := range []otherTool{
		{"Playwright", selector.Playwright, inpage.OpenShadows, missedByPlaywright, playwrightStops},
		{"SeleniumBase", selector.SeleniumBase, inpage.NoShadows, missedBySeleniumBase, seleniumBaseStops},
	} {
		refusal, speaks := sel.Refusal(tool.dialect)
		if refusal != "" {
			stops = append(stops, Stop{Tool: tool.name, Reason: refusal, Syntax: true})
		}
		if !speaks || len(ours) == 0 {
			continue
		}
		found, err := s.tryAs(ctx, tool, sel, &ours[0])
		if err != nil {
			return nil, err
		}
		for _, stop := range found {
			stop.Tool, stop.Reason = tool.name, page.Defuse(stop.Reason)
			stops = append(stops, stop)
		}
	}
	return stops, nil
}

func (s searcher) tryAs(ctx context.Context, tool otherTool, sel *selector.Selector, ours *hit) ([]Stop, error) {
	set, err := s.findFrom(ctx, s.documents[:1], sel, inpage.Search{Piercing: tool.piercing, Limit: toolMatchesSeen, Explained: 1})
	switch {
	case err != nil:
		return nil, err
	case set.Total > 0:
		return tool.stops(set, &set.Hits[0]), nil
	case ours.Facts.Shadow == "closed":
		return []Stop{{Reason: "finds nothing: the match is in a closed shadow root, which it cannot enter"}}, nil
	}
	return []Stop{{Reason: "finds nothing: " + tool.missed(sel, ours)}}, nil
}

func missedByPlaywright(sel *selector.Selector, h *hit) string {
	switch {
	case h.Facts.Shadow == "open" && sel.Has(selector.KindXPath):
		return "the match is in a shadow root, which its XPath does not enter; use CSS or a getBy call"
	case h.frame != "":
		return "the match is in frame " + h.frame + ", which it enters only through frameLocator()"
	}
	return "the match depends on a closed shadow root, which it cannot enter"
}

func missedBySeleniumBase(_ *selector.Selector, h *hit) string {
	switch {
	case h.frame != "":
		return "the match is in frame " + h.frame + ", which it enters only after switch_to_frame()"
	case h.Facts.Shadow == "open":
		return "the match is in the shadow root of " + h.Facts.Host + ", which it enters only through ::shadow"
	case !h.Visible:
		return "the link is hidden, and WebDriver goes by drawn text"
	}
	return "the match depends on a shadow root, which it enters only through ::shadow"
}

const waitsForVisible = "waits until its timeout for the element to be visible"

func playwrightStops(set *matchSet, first *hit) []Stop {
	if set.Total > 1 {
		reason := fmt.Sprintf("strict mode violation: %d elements match", set.Total)
		if hidden := len(set.Hits) - set.Visible; hidden > 0 && len(set.Hits) == set.Total {
			reason += fmt.Sprintf(", %d of them hidden, and hidden ones count", hidden)
		}
		if !first.Visible && set.Visible > 0 {
			reason += "; first() would take a hidden one"
		}
		return []Stop{{Reason: reason}}
	}
	stops := first.centreStop("presses the centre, where %s intercepts pointer events")
	if first.Facts.Boxless || !first.Visible {
		stops = []Stop{{Reason: waitsForVisible}}
	} else if first.Facts.Problem == inpage.Outside {
		stops = []Stop{{Reason: "tries until its timeout, as the element is outside of the viewport", shared: true}}
	}
	if first.Facts.Disabled {
		stops = append(stops, Stop{Reason: "waits until its timeout for the element to be enabled", shared: true})
	}
	return stops
}

func seleniumBaseStops(set *matchSet, first *hit) []Stop {
	stops := first.centreStop("presses the centre, which is covered by %s; it then falls back on a JavaScript click, which no user could make")
	// WebDriver, unlike Playwright, does not count a transparent element as displayed.
	switch hidden := first.Facts.Boxless || first.Facts.Transparent || !first.Visible; {
	case hidden && set.Total > 1:
		stops = []Stop{{Reason: fmt.Sprintf("takes the first of %d matches, which is hidden, and waits for it until its timeout", set.Total)}}
	case hidden:
		stops = []Stop{{Reason: waitsForVisible}}
	case set.Total > 1:
		stops = append(stops, Stop{Reason: fmt.Sprintf("takes the first of %d matches without a warning", set.Total)})
	}
	if first.Facts.Disabled {
		stops = append(stops, Stop{Reason: "the element is disabled, so a click does nothing", shared: true})
	}
	return stops
}

// centreStop names, in the given words, what another tool's press would land on instead, if anything.
func (h *hit) centreStop(format string) []Stop {
	switch {
	case h.Facts.Problem == inpage.Covered:
		return []Stop{{Reason: fmt.Sprintf(format, h.Facts.By), shared: true}}
	case h.Facts.CentreCover != "":
		return []Stop{{Reason: fmt.Sprintf(format, h.Facts.CentreCover), shared: !h.Reachable}}
	}
	return nil
}

// Caveats says what would stop other tools that speak a selector's dialect and
// would not stop dowser, so that a step which succeeds does not hide it.
func (f *Finder) Caveats(ctx context.Context, sel *selector.Selector) ([]Stop, error) {
	s, set, err := f.find(ctx, sel, inpage.Search{Limit: 1, Explained: 1})
	if err != nil {
		return nil, err
	}
	stops, err := s.stops(ctx, sel, set.Hits)
	return slices.DeleteFunc(stops, func(stop Stop) bool { return stop.Syntax || stop.shared }), err
}
