package session_test

import (
	"fmt"
	"strings"
	"testing"
)

// catalogue is a page of 10,000 controls: rows with a link of their own and a button that all share.
func catalogue() string {
	var html strings.Builder
	html.WriteString(`<style>h1::after { content: "!" }</style><button id="pay">Pay</button><table>`)
	for i := range 5000 {
		fmt.Fprintf(&html, `<tr><td><a href="#%d">Item %d</a></td><td><button class="remove"><span>Remove</span></button></td></tr>`, i, i)
	}
	return html.String() + "</table>"
}

func BenchmarkMatch(b *testing.B) {
	tab, _ := listedTab(b, catalogue())
	for _, text := range []string{
		"#pay", "button", "//a[text()='Item 4000']", "text=Item 4000", "text=e", "role=button", "getByRole('link', {name: 'Item 4000'})",
		"getByRole('row').filter({hasText: 'Item 4000'}).getByRole('button')", `tr:has-text("Item 4000") button`, "link=Item 4000",
		"butto", "text=Nothing here", "getByRole('button', {name: 'Nothing here'})", "getByRole('button', {name: 'Item 4000'})", `text="remove"`,
	} {
		b.Run(text, func(b *testing.B) {
			for b.Loop() {
				matchNow(b, tab, text)
			}
		})
	}
}

func BenchmarkSelectors(b *testing.B) {
	tab, _ := listedTab(b, catalogue())
	for name, text := range map[string]string{"button": "#pay", "link": "text=Item 4000", "twin": `tr:has-text("Item 4000") button`} {
		e := resolveOne(b, tab, text)
		b.Run("best/"+name, func(b *testing.B) {
			for b.Loop() {
				if _, err := tab.Finder.BestSelector(b.Context(), e); err != nil {
					b.Fatal(err)
				}
			}
		})
		b.Run("all/"+name, func(b *testing.B) {
			for b.Loop() {
				if _, err := tab.Finder.Selectors(b.Context(), e); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
