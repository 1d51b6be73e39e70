package record_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"dowser/actions"
	"dowser/actions/record"
	"dowser/actions/script"
	"dowser/actions/secret"
	"dowser/session"
	"dowser/session/page"
)

// checkout repeats its secret fields as a page might, and logs all that it holds.
const checkout = `<form onsubmit="event.preventDefault(); log(JSON.stringify([...new FormData(this).values()]))">
	<input name=pw type=password aria-label=Password oninput="use.textContent = 'Use ' + value; console.log(value)">
	<input name=cvc autocomplete=cc-csc aria-label=CVC>
	<input name=no aria-label=Nummer oninput="card.innerHTML = value.replace(/.{1,4}/g, '<p>$&</p>')">
	<input name=street aria-label=Street><input name=remark aria-label=Remark>
	<button id=use type=button onclick="log(textContent)">Use</button><button>Send</button></form><div id=card></div>`

func TestAnyRecordingReplaysToTheSamePageAndNoOutputHoldsASecret(t *testing.T) {
	for seed := range uint64(8) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
			password, cvc := pick("test", "Main", "hunter2", `a "b"&c=%20\d9`), pick("123", "007")
			card := pick("4916338506082832", "378282246310005")
			steps := []string{"type 0 " + script.Quote(password), "type 1 " + cvc, "type 2 " + card, "click #use"}
			for _, field := range []string{"3", "4", "3"} {
				text := pick(password, cvc, card) + pick("", " Main St", " test")
				steps = append(steps, "type "+field+" "+script.Quote(text))
			}
			// A text cannot be known for a secret before a secret field has had it.
			first := steps[0]
			random.Shuffle(len(steps), func(i, j int) { steps[i], steps[j] = steps[j], steps[i] })
			steps = slices.Concat([]string{first}, steps, []string{"click 5", "click 6"})

			r := startRecording(open(t, checkout))
			var shown strings.Builder
			r.x.OnResult(func(_ context.Context, result *actions.Result) { shown.Write(result.AppendJSON(nil)) })
			var given []string
			for _, step := range steps {
				if r.ok(step); strings.HasPrefix(step, "type") {
					parsed, _ := actions.Parse(step)
					given = append(given, parsed.Texts()[0].Value)
				}
			}
			recorded := r.script()
			for _, part := range []string{"hunter2", "c=%20", card, "3385", "8224", "Use test", "Use Main", "$CVC Main", "$PASSWORD St"} {
				if shows(shown.String()+recorded, part) {
					t.Errorf("%q is in %s\n%s", part, shown.String(), recorded)
				}
			}

			// Each name gets the text that was typed in its place, and so must stand for one text only.
			for i, line := range regexp.MustCompile(`(?m)^type .*`).FindAllString(recorded, -1) {
				if step, _ := actions.Parse(line); step.Texts()[0].Secret {
					t.Setenv(secret.Prefix+step.Texts()[0].Value, given[i])
				}
			}
			r.ok("expect visible #use")
			logged := r.site.Logged()
			blank(t, "", actions.Config{}).replay(recorded)
			r.site.Expect(t, slices.Concat(logged, logged)...)
		})
	}
}

func TestASelectorOrAnAddressThatHoldsASecretIsNotRecordedWithAMask(t *testing.T) {
	t.Parallel()
	r := startRecording(open(t, checkout))
	r.replay("type 0 hunter2\nclick text=Use hunter2\nexpect text \"Use hunter2\"\nvisit " + r.site.URL + "?x=hunter2")
	wantParts(t, r.script(), "\nclick #use\n", "# $PHRASE stands for \"Use $PASSWORD\"\n", "\nexpect text $PHRASE\n", "\nvisit $URL\n")
}

func TestARecordingKeepsItsViewport(t *testing.T) {
	t.Parallel()
	f := ownBrowser(t, session.Options{Width: 800, Height: 600}, actions.Config{})
	var words []string
	record.Start(f.x, func(_ context.Context, step record.Recorded) {
		if step.Result != nil {
			words = append(words, step.Words)
		}
	})
	r := startRecording(f)
	r.replay("visit about:blank\nreload\nvisit data:text/html,a\nset viewport 400x700\nreload")
	r.fails("set viewport wide", page.InvalidArgument)
	wantEqual(t, r.script(), "set viewport 800x600\nvisit about:blank\nreload\nvisit data:text/html,a\nset viewport 400x700\nreload\n# failed (invalid_argument): set viewport wide\n")
	wantEqual(t, words[0]+"; "+words[3], "Make the viewport 800x600 pixels. Open about:blank; Make the viewport 400x700 pixels")
}
