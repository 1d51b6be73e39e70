package secret_test

import (
	"flag"
	"fmt"
	"net/url"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"dowser/actions/secret"
	"dowser/session/page"
)

// TestMain makes the property tests repeatable; -rapid.seed tries other cases.
func TestMain(m *testing.M) {
	_, _ = flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

func wantText(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// typed returns a store that has seen value go into a field that a form sends as "p".
func typed(value string) *secret.Store {
	s := &secret.Store{}
	s.Add("S", value, nil)
	s.Entering("S", value, []page.Field{{Ref: page.Ref{Doc: 1, Node: 1}, Label: "Losung:", Param: "p"}})
	s.EndTyping(0)
	return s
}

func textsOf(texts ...string) *page.Snapshot {
	list := &page.Snapshot{}
	for _, text := range texts {
		list.Texts = append(list.Texts, page.Element{Name: text})
	}
	return list
}

func TestASecretIsMaskedWhereItIsMeant(t *testing.T) {
	for _, c := range [][3]string{
		{"hunter2", "xhunter2x", "x$Sx"},
		{"two words!", "?q=two+words%21&r=two%20words!", "?q=$S&r=$S"},
		{"correct-horse-battery", "It is correct-ho… or …orse-battery.", "It is $S… or …$S."},
		{"4916338506082832", "4916 3385\u00a00608-2832, 4916+3385+0608+2832", "$S, $S"},
		{"3782 822463 10005", "378282246310005", "$S"},
		{"482913", "Sent 482 913, a%20482913", "Sent $S, a%20$S"},
		{"test", "/in?p=test&env=test", "/in?p=$S&env=test"},
		{"test", "http://ada:test@a.test/", "http://ada:$S@a.test/"},
		{"test", `{"password":"test"}, Losung: test, your password is test.`, `{"password":"$S"}, Losung: $S, your password is $S.`},
		{"123", "CVC 123", "CVC $S"},
		{"123", "CVC\n123", "CVC\n$S"},
		{"7", "?p=7&page=7", "?p=$S&page=7"},
	} {
		wantText(t, typed(c[0]).Text(c[1]), c[2])
	}
}

func TestTextThatIsLikeASecretByChanceStays(t *testing.T) {
	for value, text := range map[string]string{
		"test":        "Run test at /test?q=test\ntest\nRun a password test",
		"password":    `Forgot password? [type=password] "password"`,
		"123":         "123 Main St, [123] link, error code 123\nCVC\n123 Main St",
		"123456":      "1\n2\n3\n4\n5\n6\n7 and 91234567",
		"Password123": "Password… Password",
		"admin-panel": "the admin panel",
	} {
		wantText(t, typed(value).Text(text), text)
	}
}

func TestALongWordThatThePageHadBeforeIsWeak(t *testing.T) {
	s := &secret.Store{}
	s.Add("A", "playground", textsOf("The Playground"))
	s.Add("B", "opensesame", textsOf("The Playground"))
	wantText(t, s.Text("playground opensesame"), "playground $B")
}

func TestAWeakSecretIsMaskedInWhatItsTypingBroughtUp(t *testing.T) {
	s := typed("4821")
	after := textsOf("Order 4821", "You typed 4821!", "4", "8", "2", "1")
	s.Watch("S", textsOf("Order 4821"), after)
	wantText(t, fmt.Sprint(s.Lines([]string{"Order 4821", "You typed 4821!", "4", "8", "2", "1"})), "[Order 4821 You typed $S! $S $S $S $S]")
}

func TestEventsLoseWhatMayBePartOfASecretOnlyWhileItIsTyped(t *testing.T) {
	s := &secret.Store{}
	s.Entering("S", "hunter2", nil)
	event := page.Event{Kind: page.EventConsole, Text: "so far hun", URL: "http://a.test/check?of=hun", Time: time.Now().Add(time.Second)}
	s.EndTyping(time.Minute)
	if during := s.Event(event); strings.Contains(during.Text+during.URL, "hun") {
		t.Errorf("event = %+v", during)
	}
	event.Time = event.Time.Add(time.Hour)
	wantText(t, s.Event(event).Text, "so far hun")
}

func TestACardIsKnownByPrefixLengthAndChecksum(t *testing.T) {
	for text, want := range map[string]string{
		"5555555555554444":                "5555555555554444",
		"Pay 100 4111 1111 1111 1111 123": "4111 1111 1111 1111",
		"3782-822463-10005":               "3782-822463-10005",
		"4111111111111112":                "",
		"1700000000000004":                "",
		"490154203237518":                 "",
		"x4111111111111111":               "",
	} {
		wantText(t, strings.Join(secret.Cards(text), ","), want)
	}
}

func TestANameStandsForOneValue(t *testing.T) {
	t.Setenv(secret.Prefix+"PIN", "9999")
	s, box := &secret.Store{}, func(node int32) page.Element { return page.Element{Name: "PIN", Ref: page.Ref{Doc: 1, Node: node}} }
	names := []string{s.Adopt(box(1), "1111", nil), s.Adopt(box(2), "1111", nil), s.Adopt(box(1), "9999", nil), s.Adopt(box(1), "4", nil), s.Adopt(box(2), "4", nil)}
	wantText(t, strings.Join(names, " "), "PIN_2 PIN_2 PIN PIN_3 PIN_4")
}

func TestNoSpellingOfAStrongSecretIsLeft(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := "k" + rapid.StringMatching(`[ -~é密]{4,20}`).Draw(t, "middle") + "7"
		s := typed(value)
		for _, spelling := range []string{value, url.QueryEscape(value), url.PathEscape(value), strings.Trim(strconv.Quote(value), `"`)} {
			if got := s.Text("<" + spelling + ">"); got != "<$S>" {
				t.Fatalf("%q became %q", spelling, got)
			}
		}
	})
}

func TestMaskingOnlyPutsNamesInPlaceOfText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.StringMatching(`[12 %\\…a\n-]{0,12}`)
		s, lines := typed(words.Draw(t, "secret")), rapid.SliceOf(words).Draw(t, "lines")
		s.Watch("S", textsOf(), textsOf(lines...))
		for i, masked := range s.Lines(lines) {
			shape := "(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(masked), `\$S`, ".+") + "$"
			if !regexp.MustCompile(shape).MatchString(lines[i]) {
				t.Fatalf("%q became %q", lines[i], masked)
			}
		}
	})
}
