package actions

func labVerbs() []Verb {
	return []Verb{
		{
			Name: "match", Summary: "show what a selector matches, and whether a click would reach it",
			Forms: takes(param("SELECTOR", SelectorParam)), Passive: true,
		},
		{Name: "selectors", Summary: "rank the selectors that find this element alone", Forms: takes(target()), Passive: true},
	}
}
