package secret

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Redacted stands where a credential was taken out of a URL or a message.
const Redacted = "REDACTED"

var (
	urlPattern = regexp.MustCompile("(?i)\\b(?:https?|wss?|ftp|file|playground):/[^\\s\"<>`”]+")
	// A header's value runs to the end of its line, or of its string in JSON.
	headerPattern = regexp.MustCompile(`(?i)\b((?:cookies?|authorization)["']?\s*[:=]\s*)("(?:[^"\\]|\\.)*"|'[^']*'|[^\n]+)`)
	schemePattern = regexp.MustCompile(`(?i)\b(bearer|basic) +([\w.~+/=-]{8,})`)
	// Cookies as a page reads them, with no header's name to go by.
	cookiesPattern = regexp.MustCompile(`[\w.-]+=[^\s;"']*(?:; [\w.-]+=[^\s;"']*)+`)
	cookieValue    = regexp.MustCompile(`=[^;]*`)
	// A name with what binds it to a value: token=, "token": and the like.
	bindingPattern = regexp.MustCompile(`([\w.-]+)\\?["']?(\s*[:=]\s*)`)
	valuePattern   = regexp.MustCompile(`^(?:\\?"(?:[^"\\]|\\[^"])*\\?"|'[^']*'|[^\s&,;"'{}\[\]()]+)`)
	// Tokens that say what they are: JWTs, and keys with a vendor's prefix.
	tokenPattern = regexp.MustCompile(`\beyJ[\w-]{8,}(?:\.[\w-]*){0,4}|\b(?:[spr]k[_-](?:live|test|proj|ant)[_-]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|AKIA|AIza|ya29\.)[\w.-]{8,}`)
	uuidPattern  = regexp.MustCompile(`^(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
	paramPattern = regexp.MustCompile(`([?&;#])([^?&;#=]*)(?:=([^&;#]*))?`)
	wordPattern  = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)
	// In a name's words, joined and in small letters.
	credentialName = regexp.MustCompile(`token|secret|password|passwd|passcode|passphrase|credential|apikey|accesskey|privatekey|` +
		`sessid|sessionid|signature|csrf|xsrf|cookie|authorization|cardnumber|samlre|verifier`)
	// A value that is already a secret's $NAME.
	secretName = regexp.MustCompile(`^["']*\$[A-Z0-9_]+["']*$`)
	runPattern = regexp.MustCompile(`[A-Za-z0-9]+`)
)

// Redact takes credentials out of a URL or a message: cookies, authorization
// values, passwords in URLs, and tokens, which it knows by their name or their shape.
func Redact(text string) string {
	text = headerPattern.ReplaceAllStringFunc(text, redactHeader)
	text = schemePattern.ReplaceAllStringFunc(text, redactScheme)
	redactCookies := func(cookies string) string { return cookieValue.ReplaceAllString(cookies, "="+Redacted) }
	return redactAround(text, func(prose string) string {
		return redactBindings(cookiesPattern.ReplaceAllStringFunc(prose, redactCookies))
	})
}

// RedactRequest is [Redact] for a URL that the page made up and no replay needs.
// There a parameter is also taken for a token if it only might be one.
func RedactRequest(address string) string {
	const minSuspect = 8
	address = Redact(address)
	end := strings.IndexAny(address+"?", "?#;")
	return address[:end] + paramPattern.ReplaceAllStringFunc(address[end:], func(param string) string {
		name, value, _ := strings.Cut(param, "=")
		plain := Unescape(value)
		mixed := slices.ContainsFunc(runPattern.FindAllString(plain, -1), func(run string) bool {
			return len(run) >= minSuspect && strings.ContainsFunc(run, unicode.IsDigit) && strings.ContainsFunc(run, unicode.IsLetter)
		})
		if (mixed || uuidPattern.MatchString(plain)) && !hasWord(name, "id") {
			return name + "=" + Redacted
		}
		return param
	})
}

// RedactURLs is [Redact] for a person's own words, of which only URLs and
// unmistakable tokens may be touched.
func RedactURLs(text string) string {
	return redactAround(text, func(prose string) string { return prose })
}

// redactAround redacts the URLs in text, and gives what lies between them to rest.
func redactAround(text string, rest func(string) string) string {
	var out strings.Builder
	done := 0
	for _, at := range urlPattern.FindAllStringIndex(text, -1) {
		end := at[0] + len(strings.TrimRight(text[at[0]:at[1]], ".,:;!?')]}"))
		out.WriteString(rest(text[done:at[0]]))
		out.WriteString(redactURL(text[at[0]:end]))
		done = end
	}
	out.WriteString(rest(text[done:]))
	return tokenPattern.ReplaceAllString(out.String(), Redacted)
}

func redactHeader(match string) string {
	parts := headerPattern.FindStringSubmatch(match)
	if secretName.MatchString(parts[2]) {
		return match
	}
	// In a query, only that one parameter is the header's.
	if value, rest, found := strings.Cut(parts[2], "&"); found && strings.HasSuffix(parts[1], "=") && !strings.Contains(value, " ") {
		return parts[1] + Redacted + "&" + headerPattern.ReplaceAllStringFunc(rest, redactHeader)
	}
	return parts[1] + Redacted
}

// redactScheme spares prose such as "basic authentication".
func redactScheme(match string) string {
	parts := schemePattern.FindStringSubmatch(match)
	if strings.IndexFunc(parts[2][1:], func(r rune) bool { return !unicode.IsLower(r) && r != '.' }) < 0 {
		return match
	}
	return parts[1] + " " + Redacted
}

// redactBindings handles name=value and name: value outside URLs.
func redactBindings(text string) string {
	var out strings.Builder
	done := 0
	for _, at := range bindingPattern.FindAllStringSubmatchIndex(text, -1) {
		if at[0] < done {
			continue
		}
		name, assigned := text[at[2]:at[3]], text[at[4]:at[5]] == "="
		value := valuePattern.FindString(text[at[1]:])
		if value == "" || secretName.MatchString(value) {
			continue
		}
		inQuery := assigned && at[0] > 0 && strings.ContainsRune("?&#", rune(text[at[0]-1]))
		// After a colon, a lone word is mostly prose: "Password: required". In an object as a console prints it, it is not.
		inObject := strings.HasSuffix(text[:at[0]], "{") || strings.HasSuffix(text[:at[0]], ", ")
		prose := at[2]+len(name) == at[4] && text[at[4]] == ':' && isPlainWord(value) && !inObject
		if namesCredential(name, inQuery) && !prose || looksRandom(value) {
			out.WriteString(text[done:at[1]] + Redacted)
			done = at[1] + len(value)
		}
	}
	return out.String() + text[done:]
}

func isPlainWord(s string) bool {
	const longest = 12
	s = strings.TrimRight(s, ".!")
	return len(s) <= longest && wordPattern.FindString(s) == s
}

// redactURL edits the text in place, where net/url would spell all of it anew
// and refuse a URL that a browser accepts.
func redactURL(address string) string {
	end := strings.IndexAny(address+"?", "?#;")
	segments := strings.Split(address[:end], "/")
	first := 1
	if len(segments) > 2 && segments[1] == "" {
		first = 3
		if at := strings.LastIndex(segments[2], "@"); at >= 0 {
			segments[2] = Redacted + segments[2][at:]
		}
	}
	redactPath(segments[first:])
	return strings.Join(segments, "/") + paramPattern.ReplaceAllStringFunc(address[end:], redactParam)
}

// redactPath keeps ids and the hashes in file names, which a bug report needs,
// unless the path itself speaks of credentials.
func redactPath(segments []string) {
	guarded := false
	for i, segment := range segments {
		opaque := looksRandom(segment) || uuidPattern.MatchString(segment)
		mixedCase := segment != strings.ToLower(segment) && segment != strings.ToUpper(segment)
		if guarded && opaque || looksRandom(segment) && mixedCase && !strings.Contains(segment, ".") {
			segments[i] = Redacted
		}
		guarded = guarded || namesCredential(segment, true) || hasWord(segment,
			"reset", "verify", "confirm", "confirmation", "invite", "invitation", "activate", "magic", "login", "signin", "unsubscribe", "webhook", "webhooks", "hooks")
	}
}

func redactParam(param string) string {
	parts := paramPattern.FindStringSubmatch(param)
	mark, name, value := parts[1], parts[2], parts[3]
	if value == "" {
		// A route in the fragment, or a bare token.
		segments := strings.Split(name, "/")
		redactPath(segments)
		if len(segments) == 1 && looksRandom(name) {
			return mark + Redacted
		}
		return mark + strings.Join(segments, "/") + param[1+len(name):]
	}
	plain := Unescape(value)
	if secretName.MatchString(plain) {
		return param
	}
	// The value may itself be a URL or JSON with a token in it.
	if namesCredential(Unescape(name), true) || looksRandom(plain) && !strings.Contains(plain, "://") || Redact(plain) != plain {
		return mark + name + "=" + Redacted
	}
	return param
}

// Unescape decodes the %XX escapes of a URL, or leaves it as it is if one is malformed.
func Unescape(s string) string {
	if plain, err := url.PathUnescape(s); err == nil {
		return plain
	}
	return s
}

// namesCredential judges a parameter by its name. Some words mean a credential
// only in a query: elsewhere "code" is an error's and "key" a list item's.
func namesCredential(name string, inQuery bool) bool {
	joined := strings.ToLower(strings.Join(wordPattern.FindAllString(name, -1), ""))
	return credentialName.MatchString(joined) || hasWord(name, "auth", "bearer", "jwt", "otp", "totp", "pwd", "pass", "pin", "cvv", "cvc", "sid", "session") ||
		inQuery && (hasWord(name, "key", "sig", "ticket", "nonce", "assertion", "hmac", "pw") || joined == "code")
}

func hasWord(name string, words ...string) bool {
	return slices.ContainsFunc(wordPattern.FindAllString(name, -1), func(word string) bool {
		return slices.Contains(words, strings.ToLower(word))
	})
}

// looksRandom reports whether s holds at least 16 characters in runs that no
// person would write: ones that keep changing between digits, capitals and small letters.
func looksRandom(s string) bool {
	const minRandom, minRun = 16, 6
	// A random run changes kind at least once in this many characters, with digits and without.
	const mixedSpan, letterSpan = 6, 4
	if strings.Contains(s, " ") || uuidPattern.MatchString(strings.Trim(s, `"'`)) {
		return false
	}
	random := 0
	for _, run := range runPattern.FindAllString(s, -1) {
		changes := 0
		for i := 1; i < len(run); i++ {
			before, now := rune(run[i-1]), rune(run[i])
			if unicode.IsDigit(before) != unicode.IsDigit(now) || unicode.IsLower(before) && unicode.IsUpper(now) {
				changes++
			}
		}
		hasDigit := strings.ContainsAny(run, "0123456789")
		if len(run) >= minRun && changes > 1 && (hasDigit && changes*mixedSpan >= len(run) || changes*letterSpan >= len(run)) {
			random += len(run)
		}
	}
	return random >= minRandom
}
