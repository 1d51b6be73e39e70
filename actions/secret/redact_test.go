package secret_test

import (
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"dowser/actions/secret"
)

func TestRedactTakesCredentialsOut(t *testing.T) {
	for text, want := range map[string]string{
		"https://a.test/api?page=2&access_token=abc&q=tea":             "https://a.test/api?page=2&access_token=REDACTED&q=tea",
		"https://a.test/cb?code=4F2&lang=en#id_token=x":                "https://a.test/cb?code=REDACTED&lang=en#id_token=REDACTED",
		"https://a.test/f?X-Amz-Signature=1&apiKey=2&user[pass]=3":     "https://a.test/f?X-Amz-Signature=REDACTED&apiKey=REDACTED&user[pass]=REDACTED",
		"https://ada:p@ss@a.test/":                                     "https://REDACTED@a.test/",
		"https://a.test/cart;jsessionid=77":                            "https://a.test/cart;jsessionid=REDACTED",
		"https://a.test/?t=9f8e7d6c5b4a39281706f5e4d3c2b1a0":           "https://a.test/?t=REDACTED",
		"https://a.test/?9f8e7d6c5b4a39281706f5e4d3c2b1a0":             "https://a.test/?REDACTED",
		"https://a.test/reset/9f8e7d6c5b4a39281706f5e4/new":            "https://a.test/reset/REDACTED/new",
		"https://a.test/#/invite/3f2a1b4c-1111-2222-3333-444455556666": "https://a.test/#/invite/REDACTED",
		"https://a.test/s/Xk29fLq8ZpR4tYw7Nb3M":                        "https://a.test/s/REDACTED",
		"https://a.test/?next=%2Fhome%3Ftoken%3Dabc":                   "https://a.test/?next=REDACTED",
		"https://a.test/?authorization=abc&page=2":                     "https://a.test/?authorization=REDACTED&page=2",
		"wss://a.test/live?auth=abc":                                   "wss://a.test/live?auth=REDACTED",
		"GET /api/me?key=abc&x=1 failed":                               "GET /api/me?key=REDACTED&x=1 failed",
		"fetch 'https://a.test/?token=abc' failed.":                    "fetch 'https://a.test/?token=REDACTED' failed.",
		"sent Cookie: theme=dark; id=42":                               "sent Cookie: REDACTED",
		`{"Authorization":"Digest a b","ok":1}`:                        `{"Authorization":REDACTED,"ok":1}`,
		"jar: theme=dark; cart=42 was read":                            "jar: theme=REDACTED; cart=REDACTED was read",
		"the “https://a.test/?token=abc” link":                         "the “https://a.test/?token=REDACTED” link",
		"using Bearer abc.def-123":                                     "using Bearer REDACTED",
		`{"password": "correct horse", "user": "ada"}`:                 `{"password": REDACTED, "user": "ada"}`,
		"{user: ada, password: teapot}":                                "{user: ada, password: REDACTED}",
		"login failed: token: t0k3n, retrying":                         "login failed: token: REDACTED, retrying",
		"got eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOjF9.c2ln back":              "got REDACTED back",
		"key sk_live_" + "abcdefgh1234 refused":                        "key REDACTED refused",
	} {
		if got := secret.Redact(text); got != want {
			t.Errorf("Redact(%q)\n got %q\nwant %q", text, got, want)
		}
	}
}

func TestRedactKeepsWhatABugReportNeeds(t *testing.T) {
	for _, text := range []string{
		"http://localhost:3000/shop?q=green+tea&page=2&author=ada&keyword=pot&zipCode=90210#reviews",
		"https://a.test/orders/3f2a1b4c-1111-2222-3333-444455556666?id=3f2a1b4c-1111-2222-3333-444455556666",
		"https://a.test/assets/index-Xk29fLq8ZpR4tYw7Nb3M.js",
		"https://a.test/commit/9f8e7d6c5b4a39281706f5e4d3c2b1a09f8e7d6c",
		"https://a.test/login?from=2024-01-02T10:00:00Z&_=1700000000000&next=/account/settings",
		"https://a.test/docs/getElementsByTagNameNS?class=RTCPeerConnectionIceErrorEvent",
		"https://a.test/login?password=$PASSWORD",
		"playground:/shop",
		"file:///home/ada/site/index.html",
		"TypeError: Cannot read properties of undefined (reading 'total') at cart.js:12:5",
		"SyntaxError: Unexpected token '<' in JSON, code: 500",
		"Password: required",
		"basic authentication is off",
	} {
		if got := secret.Redact(text); got != text {
			t.Errorf("Redact(%q) = %q", text, got)
		}
	}
}

func TestARequestAlsoLosesWhatOnlyMightBeAToken(t *testing.T) {
	const uuid = "3f2a1b4c-1111-2222-3333-444455556666"
	const kept = "&orderId=" + uuid + "&q=green+tea&from=2024-01-02T10:00:00Z&_=1700000000000&pw=$PASSWORD_2"
	wantText(t, secret.RedactRequest("https://a.test/v20240102?t=abcd1234&s="+uuid+kept), "https://a.test/v20240102?t=REDACTED&s=REDACTED"+kept)
}

func TestRedactLeavesNothingOfANamedToken(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.SampledFrom([]string{"token", "refreshToken", "API_KEY", "client-secret", "PHPSESSID", "sig"}).Draw(t, "name")
		token := url.QueryEscape("zz" + rapid.String().Draw(t, "token") + "qq")
		before := rapid.SampledFrom([]string{"?", "?a=1&", "#", "#/route?"}).Draw(t, "before")
		got := secret.Redact("GET https://a.test/p" + before + name + "=" + token + "&last=1 failed")
		if strings.Contains(got, "zz") || strings.Contains(got, "qq") {
			t.Fatalf("part of the token is left in %q", got)
		}
	})
}

func TestRedactTwiceChangesNothingMore(t *testing.T) {
	for _, text := range []string{"https://u:p@a.test/reset/Xk29fLq8ZpR4tYw7Nb3M?token=1", "token=abc; Cookie: a=b", "Bearer abc.def-123"} {
		if once := secret.Redact(text); secret.Redact(once) != once {
			t.Errorf("%q became %q", once, secret.Redact(once))
		}
	}
}
