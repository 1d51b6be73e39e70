package secret

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"dowser/session/page"
)

const (
	// minFound is the shortest secret that is looked for outside its own parameter.
	minFound = 3
	// minStrong is the length from which a secret is unlikely to turn up by chance, unless it is a word.
	minStrong = 6
	// maxWord is the longest run of letters that is taken for a common word.
	maxWord = 8
	// minUnique is the length from which a secret is no chance even if it is in pieces.
	minUnique = 12
)

var (
	secretWords = regexp.MustCompile(`(?i)pass(word|wort|wd|code|phrase)|kennwort|mot de passe|contraseña|senha|пароль|密码|パスワード|secret|token|` +
		`\b(pwd?|pin|[th]?otp|cvv2?|cvc|csc|2fa|mfa)\b|(api|access|private|licen[cs]e)[ _-]?key|` +
		`(one[ -]time|security|verification|access|auth\w*|recovery|sms|\d[ -]digit)[ _-]?code`)
	notInWords  = regexp.MustCompile(`[^\pL ]|\p{Ll}\p{Lu}`)
	digitGroups = regexp.MustCompile(`\b\d{3,19}(?:[ -]\d{3,7})*\b`)
	// Visa, Mastercard with Maestro and Mir, American Express, Diners, JCB, and Discover with UnionPay.
	cardShape = regexp.MustCompile(`^(4\d{12}(\d{3}){0,2}|(5[0-8]|2[2-7])\d{14}|3[47]\d{13}|3[0689]\d{12}(\d\d)?|35\d{14}|6\d{15}(\d{3})?)$`)
)

// AsksFor reports whether a question or a label speaks of a password, a code or a key.
func AsksFor(words string) bool { return secretWords.MatchString(words) }

// Cards returns the card numbers in a text, as they are written there. One is known by its prefix, its length and its checksum.
func Cards(text string) []string {
	const mostGroups = 5
	var cards []string
	for _, run := range digitGroups.FindAllString(text, -1) {
		groups := strings.FieldsFunc(run, func(r rune) bool { return !unicode.IsDigit(r) })
		at := 0
		for from, group := range groups {
			for to := from + 1; to <= min(len(groups), from+mostGroups); to++ {
				if digits := strings.Join(groups[from:to], ""); cardShape.MatchString(digits) && passesLuhn(digits) {
					cards = append(cards, run[at:at+len(digits)+to-from-1])
				}
			}
			at += len(group) + 1
		}
	}
	return cards
}

func passesLuhn(digits string) bool {
	sum := 0
	for i := range len(digits) {
		digit := int(digits[len(digits)-1-i] - '0')
		if i%2 == 1 {
			digit = digit*2%10 + digit*2/10
		}
		sum += digit
	}
	return sum%10 == 0
}

// isWeak reports whether a secret is short, or may be a common word.
func isWeak(text string) bool {
	length := utf8.RuneCountInString(text)
	return length < minStrong || length <= maxWord && isWords(text)
}

// isWords reports whether a text has only letters and spaces, and no capital after a small letter.
func isWords(text string) bool { return !notInWords.MatchString(text) }

// isCode reports whether a secret has only digits, capitals and what sets them in groups.
func isCode(text string) bool {
	return strings.Trim(text, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ -") == "" && strings.ContainsFunc(text, unicode.IsDigit)
}

// wasOnPage reports whether a secret that is a word or a number was on the page before it was typed.
func wasOnPage(text string, before *page.Snapshot) bool {
	if before == nil || !isWords(text) && (len(text) >= minUnique || strings.Trim(text, "0123456789") != "") {
		return false
	}
	return strings.Contains(strings.ToLower(wordsOf(before, true)+"\n"+before.URL), strings.ToLower(text))
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
