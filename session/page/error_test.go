package page

import "testing"

func TestAFailureIsWordedForItsReader(t *testing.T) {
	save := Element{Index: 0, Role: "button", Name: "Save; close", Ref: Ref{Doc: 1, Node: 1}}
	banner := Element{Index: Unlisted, Role: "link", Name: "Cookies", Ref: Ref{Doc: 1, Node: 2}}
	listed := banner
	listed.Index = 1
	list := &Snapshot{Elements: []Element{save, listed}}
	err := save.Errorf(Intercepted, "is covered by %s", Phrasef("<a> (%s)", banner)).
		Advise("close that first").Or("press there with %s", Step("click --force")).
		Advise("%s loads the page again", Step("reload"))

	const cause = `[0] button "Save; close" is covered by <a> (`
	onlyReload := func(s Step) string { return map[string]string{"reload": "r"}[s.Verb()] }
	for name, c := range map[string]struct {
		reader Audience
		want   string
	}{
		"a script": {Audience{}, cause +
			"link \"Cookies\"); close that first, or press there with `click --force`; `reload` loads the page again"},
		"a reader with a list and few steps": {Audience{List: list, Name: onlyReload}, cause +
			`[1] link "Cookies"); close that first; r loads the page again`},
	} {
		if got := err.For(c.reader).Message; got != c.want {
			t.Errorf("%s is told\n%s\nwant\n%s", name, got, c.want)
		}
	}
	if culprit, ok := err.Culprit(); !ok || culprit.Ref != banner.Ref {
		t.Errorf("the culprit is %v", culprit)
	}
	if got, want := err.Cause(Audience{}), cause+`link "Cookies")`; got != want {
		t.Errorf("the cause is %q, want %q", got, want)
	}
}
