package record

import (
	"strings"

	"dowser/actions"
	"dowser/actions/secret"
	"dowser/session/page"
)

// address rewrites a URL that a step loads, or else expects. One that holds a token or a secret becomes a secret.
func (r *recorder) address(url actions.Text, loads bool) (actions.Text, []string) {
	address := r.x.ShortURL(url.Value)
	if loads && strings.HasPrefix(address, "/") && r.x.BaseURL() != "" {
		address = actions.JoinBase(r.x.BaseURL(), address)
	}
	safe := redactAddress(address)
	if safe == address && !url.Masked {
		return actions.Text{Value: address}, nil
	}
	if !loads {
		// What comes before the secret is still worth expecting.
		_, path := actions.SplitOrigin(safe)
		path, _, _ = strings.Cut(path, secret.Redacted)
		path, _, _ = strings.Cut(path, "$")
		return actions.Text{Value: path}, nil
	}
	link, comment := r.placeholder("URL", address, safe)
	return link, []string{comment}
}

// redactAddress is Redact for a URL as it may be typed, without a scheme.
func redactAddress(address string) string {
	if actions.HasScheme(address) && !strings.Contains(strings.SplitN(address, "/", 2)[0], "@") {
		return secret.Redact(address)
	}
	return strings.TrimPrefix(secret.Redact("http://"+address), "http://")
}

func (r *recorder) visit(address string) []string {
	replay, comments, _ := r.replayable(actions.Step{Args: &actions.Visit{URL: actions.MaskedText(r.x.Secrets(), address)}})
	return append(r.newComments(comments), replay.String())
}

// leaveErrorPage returns what stands for a step that leaves the browser's error page. A
// replay skips the step that failed, so it never comes to that page.
func (r *recorder) leaveErrorPage(step actions.Step, result *actions.Result, failed bool) (lines []string, replaced bool) {
	address, onErrorPage := r.unloaded[result.Tab]
	back, reload := step.Is[*actions.Back](), step.Is[*actions.Reload]()
	inHistory := back || reload || step.Is[*actions.Forward]()
	switch {
	case failed && result.Error.Kind == page.NavigationFailed && !inHistory:
		r.unloaded[result.Tab] = result.Page.URL
	case failed || !onErrorPage:
	case reload, step.Is[*actions.Click](): // the page has a button that reloads
		delete(r.unloaded, result.Tab)
		return r.visit(address), true
	case inHistory, step.Is[*actions.Visit]():
		delete(r.unloaded, result.Tab)
		return nil, back
	}
	return nil, false
}
