package record

import (
	"testing"

	"dowser/session/page"
)

func TestAGuessedNameGoesIntoNoSelector(t *testing.T) {
	e := page.Element{Kind: page.Control, Role: "button", Name: "zoom in"}
	if got := selectorByWords(e); got != "getByRole('button', { name: 'zoom in', exact: true })" {
		t.Errorf("for the page's own name, got %s", got)
	}
	if e.States = page.Guessed; selectorByWords(e) != "" {
		t.Errorf("for a guess, got %s", selectorByWords(e))
	}
}
