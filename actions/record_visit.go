package actions

import (
	"slices"
	"strings"

	"dowser/actions/secret"
	"dowser/session/page"
)

// address rewrites a step's URL. One that holds a token or a secret becomes a secret.
func (r *recorder) address(step Step) (Text, []string) {
	address := r.x.ShortURL(step.Texts[0].Value)
	if step.Verb == "visit" && strings.HasPrefix(address, "/") && r.x.config.BaseURL != "" {
		address = JoinBase(r.x.config.BaseURL, address)
	}
	safe := redactAddress(address)
	if safe == address && !step.Texts[0].masked {
		return Text{Value: address}, nil
	}
	if step.Mode == ModeURL {
		// What comes before the secret is still worth expecting.
		_, path := SplitOrigin(safe)
		path, _, _ = strings.Cut(path, secret.Redacted)
		path, _, _ = strings.Cut(path, "$")
		return Text{Value: path}, nil
	}
	link, comment := r.standIn("URL", address, safe)
	return link, []string{comment}
}

// redactAddress is Redact for a URL as it may be typed, without a scheme.
func redactAddress(address string) string {
	if hasScheme(address) && !strings.Contains(strings.SplitN(address, "/", 2)[0], "@") {
		return secret.Redact(address)
	}
	return strings.TrimPrefix(secret.Redact("http://"+address), "http://")
}

func (r *recorder) visit(address string) []string {
	replay, comments, _ := r.replayable(Step{Verb: "visit", Texts: []Text{r.x.scrubbed(Text{Value: address})}})
	return append(r.explain(comments), replay.String())
}

// detour returns what stands for a step that leaves the browser's error page. A
// replay skips the step that failed, so it never comes to that page.
func (r *recorder) detour(step Step, result *Result, failed bool) (lines []string, strayed bool) {
	address, onErrorPage := r.unloaded[result.Tab]
	inHistory := slices.Contains([]string{"reload", "back", "forward"}, step.Verb)
	switch {
	case failed && result.Error.Kind == page.NavigationFailed && !inHistory:
		r.unloaded[result.Tab] = result.Page.URL
	case failed || !onErrorPage || !inHistory && step.Verb != "visit" && step.Verb != "click":
	case step.Verb == "reload", step.Verb == "click": // the page has a button that reloads
		delete(r.unloaded, result.Tab)
		return r.visit(address), true
	default:
		delete(r.unloaded, result.Tab)
		return nil, step.Verb == "back"
	}
	return nil, false
}
