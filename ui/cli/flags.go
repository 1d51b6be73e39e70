package cli

import (
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"dowser/actions"
	"dowser/session"
)

// browserFlags gives a command the flags that say which browser to use, and how.
func (a *app) browserFlags(cmd *cobra.Command) {
	o, flags := &a.options, cmd.Flags()
	flags.StringVar(&o.Browser, "browser", "", "`PATH` of Chrome, Chromium, Edge, Brave or a wrapper script (or $DOWSER_BROWSER)")
	flags.BoolVar(&o.Headed, "headed", false, "show the browser's window")
	flags.StringVar(&o.Attach, "attach", "", "use the running Chromium at this http or ws `URL`, and leave it running")
	flags.StringVar(&o.Profile, "profile", "", "keep the browser's profile in `DIR`")
	flags.StringVar(&o.State, "state", "", "start with the cookies and storage in `FILE` (see save-state)")
	flags.StringVar(&o.Downloads, "downloads", "", "save downloads in `DIR` (default: your download folder)")
	flags.BoolVar(&o.Insecure, "insecure", false, "accept bad certificates, for test servers")
	flags.StringVar(&a.tracePath, "trace", "", "write the browser's protocol messages and each wait to `FILE`, without secrets")
	flags.Var(value{"WxH", a.setViewport}, "viewport", "size of the page in pixels (default 1280x720)")
	flags.Var(limit(&o.Timeout), "timeout", "how long to wait for an element (default 5s)")
	flags.Var(limit(&o.LoadTimeout), "load-timeout", "how long a page may take to load (default 30s)")
	flags.Var(limit(&o.SettleTimeout), "settle-timeout", "how long to wait for the work that a step caused (default 3s)")
	flags.Var(value{"URL", a.setBaseURL}, "base-url", "replay on this origin in place of the first one visited")
	for _, launchOnly := range []string{"browser", "headed", "profile", "viewport"} {
		cmd.MarkFlagsMutuallyExclusive("attach", launchOnly)
	}
	// These fail only for a flag that is not defined above.
	for _, folder := range []string{"profile", "downloads"} {
		_ = cmd.MarkFlagDirname(folder)
	}
	for _, noFile := range []string{"attach", "viewport", "timeout", "load-timeout", "settle-timeout", "base-url"} {
		_ = cmd.RegisterFlagCompletionFunc(noFile, cobra.NoFileCompletions)
	}
}

// agentFlags gives a command that hosts an agent the flag that lifts a limit.
func (a *app) agentFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&a.config.AgentFiles, "allow-files", false, "let the agent open file: URLs, and so read your files")
}

// value is a flag that checks what it is given.
type value struct {
	kind string
	set  func(string) error
}

func (v value) Set(text string) error { return v.set(strings.TrimSpace(text)) }
func (v value) Type() string          { return v.kind }
func (value) String() string          { return "" }

func (a *app) setViewport(text string) (err error) {
	a.options.Width, a.options.Height, err = session.ParseViewport(text)
	return err
}

// limit is a flag for a wait, in seconds or with a unit.
func limit(wait *time.Duration) value {
	return value{"TIME", func(text string) error {
		parsed, err := time.ParseDuration(text)
		if err != nil && strings.Trim(text, "0123456789.") == "" {
			parsed, err = time.ParseDuration(text + "s")
		}
		if err != nil || parsed < 0 || parsed > 24*time.Hour {
			return errors.New("write seconds, or a time with its unit such as 500ms, up to 24h")
		}
		*wait = max(parsed, time.Nanosecond) // to the session, zero means its default
		return nil
	}}
}

func (a *app) setBaseURL(text string) error {
	address, err := actions.FullURL(text)
	if origin, rest := actions.SplitOrigin(address); err != nil || origin == "" || strings.HasSuffix(origin, "//") || strings.ContainsAny(rest, "?#") {
		return errors.New("write a site's address, as in https://staging.example.com or localhost:3000")
	}
	a.config.BaseURL = address
	return nil
}
