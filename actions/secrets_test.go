package actions_test

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"dowser/actions"
	"dowser/actions/script"
	"dowser/session/page"
)

const signIn = `<form><input id=user name=user aria-label=User onchange="log(value)">
	<input id=pw name=pw type=password aria-label=Password onchange="log(value)">
	<button type=button onclick="pw.type = 'text'; echo.textContent = 'Got ' + pw.value; document.title = pw.value; console.log(pw.value)">Show</button>
	<button id=echo type=button onclick="log('echo')">None</button><button>Send</button></form>`

// shows reports whether an output holds a text. Digits must stand alone, as times and ports have any by chance.
func shows(output, text string) bool {
	if strings.Trim(text, "0123456789") == "" {
		return regexp.MustCompile(`\b` + text + `\b`).MatchString(output)
	}
	return strings.Contains(output, text)
}

// neverShown fails the test if a hook or a result ever holds one of the texts.
func (f *fixture) neverShown(texts ...string) {
	check := func(shown ...any) {
		for _, text := range texts {
			if all := fmt.Sprintf("%s", shown); shows(all, text) {
				f.t.Errorf("%q is in %s", text, all)
			}
		}
	}
	f.x.OnStart(func(_ context.Context, r actions.Request) { check(r.Step, fmt.Sprintf("%#v", r.Source)) })
	f.x.OnTarget(func(_ context.Context, aim actions.Aim) { check(fmt.Sprintf("%#v", aim.Step)) })
	f.x.OnResult(func(_ context.Context, r *actions.Result) { check(r.AppendJSON(nil), fmt.Sprintf("%#v", *r)) })
}

func TestATypedPasswordBecomesItsName(t *testing.T) {
	t.Parallel()
	for step, echo := range map[string]string{
		`type 1 "hunter2 &!'"`: "type 1 $PASSWORD",
		`type #pw hunter2 &!'`: "type #pw $PASSWORD",
		`browser_input(element_index=1, content="hunter2 &!'")`: "browser_input(element_index=1, content=$PASSWORD)",
	} {
		t.Run(echo, func(t *testing.T) {
			f := open(t, signIn)
			f.neverShown("hunter2")
			wantEqual(t, f.ok(step).Step, echo)
			wantEqual(t, f.ok("click text=Show").Page.Elements[3].Name, "Got $PASSWORD")
			f.site.Expect(t, "hunter2 &!'")
			wantParts(t, f.ok("click text=Send").Page.URL, "pw=$PASSWORD")
		})
	}
}

func TestARowThatShowsASecretCanStillBeChosen(t *testing.T) {
	t.Parallel()
	f := open(t, signIn)
	f.ok("type 1 hunter2")
	row := f.ok("click 2").Page.Elements[3]
	f.user.Shown(f.x.Secrets().Page(f.x.Session().Current().Reader.List(t.Context(), false)))
	f.ok("click 3")
	f.user.Do(t.Context(), actions.Step{Args: &actions.Click{Target: actions.Pinned(row)}})
	f.site.Expect(t, "hunter2", "echo", "echo")
}

func TestTextThatFindsNoFieldIsNotShown(t *testing.T) {
	t.Parallel()
	f := open(t, signIn)
	f.neverShown("hunter2")
	wantEqual(t, f.fails("type #password hunter2", page.NotFound).Step, "type #password $TEXT")
	f.fails("type 9 hunter2", page.InvalidIndex)
	f.fails("type 2 hunter2", page.NotEditable)
	f.fails(`type 1 "hunter2`, page.InvalidStep)
	f.fails(`browser_input(element_index=1, content="hunter2", citation_id=9999)`, page.InvalidArgument)
	f.fails("expect value #pw hunter2", page.InvalidArgument)
}

func TestOrdinaryTextStaysAsItIs(t *testing.T) {
	t.Parallel()
	r := open(t, signIn).ok("type #user Ada")
	wantEqual(t, r.Step, "type #user Ada")
	wantEqual(t, r.Message, `Typed "Ada" into [0] textbox "User"`)
}

func TestTextForALabelOrAWrapperIsJudgedByItsField(t *testing.T) {
	t.Parallel()
	f := open(t, `<p id=name><label for=a>Name</label><input id=a>
		<p id=pw><label for=b>Password</label><input id=b type=password oninput="document.title = value">`)
	f.neverShown("hunter2")
	wantParts(t, f.ok("type #name Grace").Message, `Typed "Grace" into`)
	wantEqual(t, f.ok("type #pw hunter2!").Step, "type #pw $PASSWORD")
	wantEqual(t, f.ok("type text=Name Ada").Step, "type text=Name Ada")
	wantEqual(t, f.ok("type text=Password hunter2").Step, "type text=Password $PASSWORD_2")
}

func TestANamedSecretComesFromItsOwnVariableAndIsScrubbed(t *testing.T) {
	long := "tok" + strings.Repeat("en12", 200)
	t.Setenv("DOWSER_SECRET_TOKEN", long)
	f := open(t, signIn)
	f.neverShown("token12")
	f.fails("type 0 $HOME", page.InvalidArgument, "DOWSER_SECRET_HOME")
	wantParts(t, f.ok("type 0 $TOKEN").Page.Elements[0].Value, "$TOKEN")
	f.ok("press Tab")
	f.site.Expect(t, long)
}

func TestKeysPressedInAPasswordFieldAreNotShown(t *testing.T) {
	t.Parallel()
	f := open(t, signIn)
	f.ok("click 1")
	wantEqual(t, f.ok("press x").Step, "press $KEY")
	wantEqual(t, f.ok("press Tab").Step, "press Tab")
	wantEqual(t, f.ok("press x").Step, "press x")
}

func TestACommonWordAsPasswordLeavesSelectorsAlone(t *testing.T) {
	t.Parallel()
	f := open(t, signIn)
	wantEqual(t, f.ok("type [type=password] password").Step, "type [type=password] $PASSWORD")
}

func TestAuthHidesThePassword(t *testing.T) {
	t.Parallel()
	f := open(t, "")
	f.neverShown("hunter2")
	f.site.Mux.HandleFunc("/private", func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "ada" || password != "hunter2" {
			w.Header().Set("WWW-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprint(w, "<title>Inside</title>")
	})
	origin, _ := actions.SplitOrigin(f.site.URL)
	wantEqual(t, f.ok("visit "+origin+"/private").Page.Dialog.Type, "auth")
	r := f.ok("auth ada hunter2")
	wantEqual(t, r.Step, `auth "ada" $AUTH_PASSWORD`)
	wantEqual(t, r.Page.Title+fmt.Sprint(r.Page.Status), "Inside0")
}

func TestAShortSecretLeavesAloneWhatThePageSaidBefore(t *testing.T) {
	t.Parallel()
	f := open(t, `<input autocomplete=cc-csc aria-label=CVC oninput="out.textContent = 'Code ' + value"><button>Pay 123 euros</button><p id=out></p>`)
	r := f.ok("type 0 123")
	wantEqual(t, r.Summary(), `1 changed, new text "Code $CVC"`)
	wantEqual(t, f.ok("click 1").Message, `Clicked [1] button "Pay 123 euros"`)
}

func TestAFieldThatTakesThePasswordsPlaceIsSecretToo(t *testing.T) {
	t.Parallel()
	f := open(t, `<input id=a type=password><input id=b hidden><button onclick="b.value = a.value; a.hidden = true; b.hidden = false">Show</button>`)
	f.neverShown("hunter")
	for _, step := range []string{"type 0 hunter2", "click 1", "type 0 hunter3", "type #b hunter4", "expect hidden #a"} {
		f.ok(step)
	}
}

func TestAPasswordThatAFieldCutsOrRewritesIsMaskedAsTheFormSendsIt(t *testing.T) {
	t.Parallel()
	f := open(t, `<form><input name=p type=password maxlength=12><input name=q type=password onkeyup="value = value.toUpperCase()">
		<input name=r type=password value=made-by-the-page><button>Go</button></form>`)
	f.neverShown("correct-hors", "STAPLE", "made-by")
	f.user.DoLine(t.Context(), script.Line{Text: "type 0 correct-horse-battery"}) // it may count as a failure
	f.ok("type 1 staple-9")
	wantParts(t, f.ok("click 3").Page.URL, "?p=$SECRET&q=$SECRET_2&r=$SECRET")
}

func TestACodeThatIsSentAtItsLastDigitIsMaskedBoxByBox(t *testing.T) {
	t.Parallel()
	f := open(t, `<form oninput="event.target.nextElementSibling?.focus(); if (d.value) submit()">
		<input name=a maxlength=1 aria-label=PIN><input name=b maxlength=1><input name=c maxlength=1><input name=d maxlength=1></form>`)
	wantParts(t, f.ok("type 0 4824").Page.URL, "?a=$PIN&b=$PIN&c=$PIN&d=$PIN")
}

func TestACardNumberIsASecretInAnyFieldAndAnyGrouping(t *testing.T) {
	t.Parallel()
	f := open(t, `<input aria-label=Kartennummer oninput="out.innerHTML = value.replace(/.{1,4}/g, '<p>$&</p>')">
		<input aria-label=Saved value="3782 822463 10005"><div id=out></div>`)
	f.neverShown("3385", "822463", "4916338506082832")
	wantEqual(t, f.ok("type 0 4916338506082832").Step, "type 0 $CARD_NUMBER_2")
	wantEqual(t, f.ok("list all").Page.Texts[1].Name, "$CARD_NUMBER_2")
}

func TestAPromptsAnswerIsASecretIfItAsksForOne(t *testing.T) {
	t.Parallel()
	const html = `<button onclick="log(document.title = prompt('Your password?'))">In</button><button onclick="prompt('Your name?')">Name</button>`
	for _, answer := range []string{"dialog accept hunter2", `browser_input(element_index=3, content="hunter2")`} {
		f := open(t, html)
		f.neverShown("hunter2")
		f.ok("click 0")
		wantEqual(t, f.ok(answer).Page.Title, "$ANSWER")
		f.site.Expect(t, "hunter2")
		f.ok("click 1")
		wantEqual(t, f.ok("dialog accept Ada").Step, "dialog accept Ada")
	}
}

func TestAStepThatFailsDoesNotShowWhatMayBeASecret(t *testing.T) {
	t.Parallel()
	f := open(t, signIn)
	f.neverShown("hunter")
	f.fails("dialog accept hunter1", page.InvalidArgument)
	f.fails(`dialog accept "hunter2`, page.InvalidStep)
	f.fails("expect value #gone hunter3", page.ExpectationFailed)
	f.fails("select #gone hunter4", page.NotFound)
	f.fails("visit http://ada:hunter5@127.0.0.1:1/", page.NavigationFailed)
}

func TestAWordThatIsPressedInAPasswordFieldIsNotShown(t *testing.T) {
	t.Parallel()
	f := open(t, signIn)
	f.ok("click 1")
	if r := f.fails("press hunter2", page.InvalidArgument); strings.Contains(string(r.AppendJSON(nil)), "hunter2") {
		t.Errorf("result = %s", r.AppendJSON(nil))
	}
}

func TestAWeakPasswordIsNotGivenAwayByWhatThePageSaysLater(t *testing.T) {
	t.Parallel()
	f := open(t, `<input aria-label=User><input type=password aria-label=Password>
		<button onclick="document.body.innerHTML = '<p>admin</p><button>Open admin panel</button>'">Sign in</button>`)
	f.ok("type 1 admin")
	wantEqual(t, f.ok("type 0 admin").Page.Elements[0].Value, "admin")
	r := f.ok("click 2")
	wantEqual(t, r.Page.Texts[0].Name+", "+r.Page.Elements[0].Name, "admin, Open admin panel")
}

func TestAScreenshotIsTheSameWhateverTheSecrets(t *testing.T) {
	t.Parallel()
	var pictures [][]byte
	for _, secrets := range [][2]string{{"482913", "4916338506082832"}, {"775061", "5555555555554444"}} {
		f := open(t, `<style>* { font: 20px monospace; outline: 0 }</style>
			<div oninput="event.target.nextElementSibling?.focus()"><input maxlength=1 size=1 autocomplete=one-time-code>`+
			strings.Repeat("<input maxlength=1 size=1>", 5)+`</div>
			<input oninput="frames[0].document.body.innerHTML = '<pre>' + value.replace(/.{1,4}/g, '<div>$&</div>')"><iframe></iframe>`)
		f.ok("type 0 " + secrets[0])
		f.ok("type 6 " + secrets[1])
		pictures = append(pictures, f.ok("browser_screenshot()").Image)
	}
	if !bytes.Equal(pictures[0], pictures[1]) {
		t.Error("the pictures differ")
	}
}

func TestAWeakNamedSecretIsMaskedInThePlainFieldThatHoldsIt(t *testing.T) {
	t.Setenv("DOWSER_SECRET_ROOM", "42")
	f := open(t, signIn)
	wantEqual(t, f.ok("type 0 $ROOM").Page.Elements[0].Value, "$ROOM")
	f.fails("expect value 0 7", page.ExpectationFailed, `its value is "$ROOM"`)
}

func TestAMaskedRowCanBeChosenAgainAfterItsClickHasChangedIt(t *testing.T) {
	t.Parallel()
	f := open(t, `<input type=password oninput="use.textContent = value"><button id=use onclick="log(textContent += ' more')">Use</button>`)
	row := f.ok("type 0 hunter2").Page.Elements[1]
	for range 2 {
		row = f.user.Do(t.Context(), actions.Step{Args: &actions.Click{Target: actions.Pinned(row)}}).Page.Elements[1]
	}
	f.site.Expect(t, "hunter2 more", "hunter2 more more")
}
