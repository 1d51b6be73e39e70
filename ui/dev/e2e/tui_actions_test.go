package e2e

import (
	"encoding/base64"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const menuPage = `<style>li ul { display: none } li:hover > ul { display: block }</style>
	<ul><li><button onmouseenter="log('over Products')">Products</button><ul>
		<li><a href="#tea" onclick="log('Tea')">Tea</a>
		<li><button>Computers</button><ul><li><a href="#laptops" onclick="log('Laptops')">Laptops</a></ul>
	</ul></ul>
	<button onclick="log('Save'); toast.textContent = 'Saved it'">Save</button><p id=toast></p>`

const boardPage = `<div draggable=true ondragstart="event.dataTransfer.setData('text', 'card')">Card</div>
	<p style="height: 80px" ondragover="event.preventDefault()" ondrop="log('dropped ' + event.dataTransfer.getData('text'))">Done pile</p>`

func TestTUIClicksAndSaysWhatChanged(t *testing.T) {
	t.Parallel()
	u, site := browse(t, menuPage)
	u.sees("0 button Products", "1 button Save")
	u.types("1c").sees(`✓ Clicked [1] button "Save"`, `new text "Saved it"`)
	u.types(enter).sees("nothing changed")
	site.Expect(t, "Save", "Save")
	u.types("t").sees("Page text", "Saved it")
	u.types("q").endsWith(0)
}

func TestTUIHoversAndMarksWhatAppeared(t *testing.T) {
	t.Parallel()
	u, site := browse(t, menuPage)
	u.types("0h").sees(`Hovered [0] button "Products"`, "+2 −0", "▸ 0 button Products", "+ 1 link Tea", "3 button Save")
	site.Expect(t, "over Products")
}

func TestTUIHoversAndClicksThroughTwoLevels(t *testing.T) {
	t.Parallel()
	u, site := browse(t, menuPage)
	u.types("1H").sees("Nothing appeared", "not ▸")
	u.types("0H").sees("choose what to click", "▸+ 1 link Tea")
	u.types("jH").sees("▸+ 3 link Laptops")
	u.types(enter).sees(`Clicked [3] link "Laptops"`, "not choose what to click")
	site.Expect(t, "over Products", "Laptops")
}

func TestTUIDragsOntoText(t *testing.T) {
	t.Parallel()
	u, site := browse(t, boardPage)
	u.types("0d").sees("choose where to drop it", "Done pile")
	u.types("/done"+enter+enter).sees("✓ Dragged", "not with text")
	site.Expect(t, "dropped card")
}

func TestTUIDropsBeforeOrAfterATargetOrByAnOffset(t *testing.T) {
	t.Parallel()
	u, site := browse(t, `<button onpointerdown="window.from = event">Knob</button><p><button style="height: 200px">Rail</button></p><script>
		onpointerup = e => log(e.target.textContent != 'Rail' ? e.x - from.x + ',' + (e.y - from.y) : e.offsetY < 100 ? 'upper' : 'lower')</script>`)
	u.types("0d1<").sees(`before [1] button "Rail"`)
	u.types("0d1>").sees(`after [1] button "Rail"`)
	u.types("0d+far" + enter).sees("An offset is two numbers")
	u.types("+300 20" + enter).sees("by 300, 20")
	site.Expect(t, "upper", "lower", "300,20")
}

func TestTUIOffersAForcedClickAndSaysWhatItHit(t *testing.T) {
	t.Parallel()
	u, _ := browse(t, coveredPage)
	u.sees("! force").types("!").sees("✓", "div#promo", "nothing changed")
}

func TestTUILeavingThePageEndsADrag(t *testing.T) {
	t.Parallel()
	u, site := browse(t, boardPage)
	u.types("0do"+site.Page(threeButtons)+enter).sees("2 button C", "not Dragging", "not with text")
	u.types("1c")
	site.Expect(t, "B")
}

func TestTUIEscapeEndsADragBeforeItStarts(t *testing.T) {
	t.Parallel()
	u, _ := browse(t, boardPage)
	u.types("0d").sees("Done pile")
	u.types(esc).sees("Cancelled", "not Done pile", "not Dragging")
}

func TestTUITypesWhateverTheElementTakes(t *testing.T) {
	t.Parallel()
	u, site := browse(t, `<form onsubmit="log('sent'); return false" onchange="log(event.target.files?.[0].name ?? event.target.value)">
		<input aria-label=Name value=Ad><select aria-label=Tea><option>Green<option>Earl Grey<option>Earl</select>
		<input type=range aria-label=Heat max=10><input type=file aria-label=Photo></form>`)
	if err := os.WriteFile(filepath.Join(u.home, "my photo.png"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	u.types("0i").sees(`textbox "Name" = Ad`)
	u.types("a" + enter).sees(`Name = "Ada"`)
	u.types("i" + ctrlU + up).sees(`textbox "Name" = Ada`).types(esc).sees("not esc cancel")
	u.types("p" + enter).sees("Pressed")
	u.types("1iearl" + enter).sees(`Tea = "Earl"`)
	u.types("2i" + ctrlU + "7" + enter).sees(`Heat = "7"`)
	u.types("3imy\t" + enter)
	site.Expect(t, "Ada", "sent", "Earl", "7", "my photo.png")
}

func TestTUIKeepsTheLineBreaksAndTabsOfAField(t *testing.T) {
	t.Parallel()
	u, site := browse(t, "<textarea oninput=\"value.endsWith('!') && log(JSON.stringify(value))\">one\n\ttwo</textarea>")
	u.types("0i!" + enter)
	site.Expect(t, `"one\n\ttwo!"`)
}

func TestTUINeverShowsOrKeepsAPassword(t *testing.T) {
	t.Parallel()
	u, site := browse(t, `<input type=password aria-label=Password oninput="value.length == 7 && log(value)">`)
	u.types("0ihunter2").sees("•••••••")
	u.types(enter).sees("✓ Typed")
	u.types("l" + enter).sees("step type 0 $")
	u.types(`:type 0 "sesame9`).sees(": type 0 ••••••••")
	u.types(`"`+enter).sees("✓ Typed", "not Log")
	u.types(":" + up).sees(": type 0 $")
	site.Expect(t, "hunter2", "sesame9")
	if output := u.output(); strings.Contains(output, "hunter") || strings.Contains(output, "sesame") {
		t.Error("a password was drawn")
	}
}

func TestTUIRunsPastedToolCallsInOrder(t *testing.T) {
	t.Parallel()
	u, site := browse(t, `<input oninput="value == 'ada' && log(value)"><button onclick="log('Go')">Go</button>`)
	u.types(":" + paste("browser_input(element_index=0, content=\"ada\")  # name\rbrowser_click(element_index=1)\r") + enter)
	site.Expect(t, "ada", "Go")
	u.types(":"+paste("click 9\rclick 1")+enter).sees("invalid_index", "1 later step was not run")
	u.types(":clik 1" + enter).sees("did you mean click?")
	u.types(":dou\t1" + enter).sees("Double-clicked")
}

func TestTUIAnswersDialogs(t *testing.T) {
	t.Parallel()
	u, site := browse(t, `<button onclick="log('sure ' + confirm('Really?'))">Delete</button><button onclick="log(prompt('Who?', 'A'))">Ask</button>`)
	u.types("0"+enter+enter).sees("Really?", "it was ignored")
	u.types("n").sees("not Really?", "▸ 0 button Delete")
	u.types("cy").sees("Accepted")
	u.types("1cda" + enter)
	site.Expect(t, "sure false", "sure true", "Ada")
}

func TestTUIAnswersAFileChooserAndShowsADownload(t *testing.T) {
	t.Parallel()
	u, site := browse(t, `<button onclick="file.click()">Attach</button><input id=file type=file hidden onchange="log(files[0].name)">
		<a href="data:text/plain,tea" download=prices.txt>Prices</a>`)
	u.types("1c").sees("↓ download: ~/Downloads/prices.txt")
	u.types("0c").sees("The page asks for a file")
	u.types("~/Downloads/pri\t" + enter)
	site.Expect(t, "prices.txt")
}

func TestTUISignsInWithHTTPAuthentication(t *testing.T) {
	t.Parallel()
	u, site := browse(t, `<a href=/private>Private</a>`)
	site.Mux.HandleFunc("/private", func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "ada" || password != "hunter2" {
			w.Header().Set("WWW-Authenticate", `Basic realm="shop"`)
			w.WriteHeader(http.StatusUnauthorized)
		}
		_, _ = w.Write([]byte("<html><button>Sign out</button>"))
	})
	u.types("0c").sees("asks you to sign in")
	u.types("ada"+enter+"hunter2"+enter).sees("0 button Sign out", "not HTTP 401")
}

func TestTUIFollowsAndSwitchesTabs(t *testing.T) {
	t.Parallel()
	u, site := browse(t, `<a href=/second target=_blank>More</a>`)
	site.Mux.HandleFunc("/second", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte("<title>Second</title><button>Back there</button>"))
	})
	u.types("0c").sees("1 Test 2 Second", "0 button Back there")
	u.types("[").sees("0 link More")
	u.types("]X").sees("0 link More", "not 2 Second")
}

func TestTUICopiesASelectorThroughTheTerminal(t *testing.T) {
	t.Parallel()
	u, _ := browse(t, `<button data-testid=pay>Pay</button>`)
	u.types("\t").sees("listed: button tag", "getByTestId('pay')")
	u.types("y").sees("Copied getByTestId('pay')")
	u.types("q").endsWith(0)
	if want := "\x1b]52;c;" + base64.StdEncoding.EncodeToString([]byte("getByTestId('pay')")); !strings.Contains(u.output(), want) {
		t.Error("no clipboard write reached the terminal")
	}
}

func TestTUIMouseSelectsButNeverActs(t *testing.T) {
	t.Parallel()
	u, site := browse(t, `<button onclick="log('A')">A</button><button onclick="log('B')">B</button>`)
	u.types("\x1b[<0;12;4M\x1b[<0;12;4m").sees("▸ 1 button B")
	u.types("kc")
	site.Expect(t, "A")
}
