package mcpserver_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image/png"
	"io"
	"maps"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/adrg/xdg"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"dowser/actions"
	"dowser/session/sessiontest"
	"dowser/ui/mcpserver"
)

func TestMain(m *testing.M) { sessiontest.Main(m) }

type args = map[string]any

// client is the SDK's own, at the far end of a pipe.
type client struct {
	*mcp.ClientSession
	t *testing.T
	// served gets the error that the other end stopped with.
	served chan error
}

func connect(t *testing.T, serve func(conn net.Conn) error) *client {
	t.Helper()
	near, far := net.Pipe()
	c := &client{t: t, served: make(chan error, 1)}
	go func() {
		defer close(c.served)
		defer far.Close()
		c.served <- serve(far)
	}()
	var err error
	c.ClientSession, err = mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.IOTransport{Reader: near, Writer: near}, nil)
	if err != nil {
		t.Fatal(err, <-c.served)
	}
	t.Cleanup(func() {
		c.Close()
		t.Log("the server ended with", <-c.served)
	})
	return c
}

func executor(t *testing.T) *actions.Executor {
	t.Helper()
	return actions.NewExecutor(sessiontest.Start(t), actions.Config{})
}

func serve(t *testing.T) *client {
	t.Helper()
	agent := executor(t).Agent(t.TempDir())
	return connect(t, func(conn net.Conn) error { return mcpserver.Serve(t.Context(), agent, conn, conn) })
}

// call checks whether a call fails, and that its text has each of the parts.
func (c *client) call(tool string, arguments args, fails bool, parts ...string) (*mcp.CallToolResult, string) {
	c.t.Helper()
	result, err := c.CallTool(c.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		c.t.Fatal(err)
	}
	text := result.Content[0].(*mcp.TextContent).Text
	if result.IsError != fails || slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(text, part) }) {
		c.t.Fatalf("%s %v: want failure %v and %q; got failure %v:\n%s", tool, arguments, fails, parts, result.IsError, text)
	}
	return result, text
}

func TestTheToolsHaveTheirFixedNamesAndArguments(t *testing.T) {
	t.Parallel()
	listed, err := serve(t).ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]string{}
	for _, tool := range listed.Tools {
		schema := tool.InputSchema.(map[string]any)
		got[tool.Name] = fmt.Sprint(slices.Sorted(maps.Keys(schema["properties"].(map[string]any))), schema["required"])
		if !strings.Contains(tool.Description, "Use it") || !regexp.MustCompile(`Do not use|no need`).MatchString(tool.Description) {
			t.Errorf("%s does not say when to use it and when not to", tool.Name)
		}
	}
	want := map[string]string{
		"browser_visit":       "[citation_id need_screenshot url] <nil>",
		"browser_click":       "[citation_id element_index url] [element_index]",
		"browser_input":       "[citation_id content element_index url] [element_index content]",
		"browser_find":        "[citation_id keyword skip url] [keyword]",
		"browser_scroll_down": "[citation_id scroll_amount url] [scroll_amount]",
		"browser_scroll_up":   "[citation_id scroll_amount url] [scroll_amount]",
		"browser_screenshot":  "[citation_id download_screenshot_path url] <nil>",
		"browser_state":       "[] <nil>",
		"hover_action":        "[action secondary_selector selector timeout] [selector]",
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestAnAgentFillsAForm(t *testing.T) {
	t.Parallel()
	site := sessiontest.Serve(t, `<input id=who aria-label=Name><button onclick="log(who.value)">Send</button>`)
	c := serve(t)
	c.call("browser_visit", args{"url": site.URL}, false, "URL: "+site.URL, "Title: Test", `[0] textbox "Name"`)
	c.call("browser_input", args{"element_index": 0, "content": "Ada"}, false, `[0] textbox "Name" = "Ada"`)
	c.call("mshtools-browser_click", args{"element_index": 1}, false, `Clicked [1] button "Send"`)
	site.Expect(t, "Ada")
	c.call("browser_state", nil, false, "(current)", `[1] button "Send"`)
}

func TestAFailureIsAToolErrorThatCarriesTheList(t *testing.T) {
	t.Parallel()
	c := serve(t)
	c.call("browser_visit", args{"url": sessiontest.Serve(t, "<button>Only</button>").URL}, false)
	c.call("browser_click", args{"element_index": 4}, true, "Error (invalid_index)", `[0] button "Only"`)
	c.call("browser_click", args{"element_index": "first"}, true, "element_index must be")
	c.call("browser_input", args{"element_index": 0}, true, "needs content")
	c.call("browser_visit", args{"url": "chrome://version"}, true, "Error (forbidden)")
}

func TestHoverActionAnswersWithAResultString(t *testing.T) {
	t.Parallel()
	c := serve(t)
	c.call("browser_visit", args{"url": sessiontest.Serve(t, "<nav><p>Menu</p></nav>").URL}, false)
	for start, arguments := range map[string]args{
		"Hovered nav > p":          {"selector": "nav > p"},
		"Error (not_found)":        {"selector": "#none", "timeout": 0},
		"Error (invalid_argument)": {"selector": "p", "action": "hover_and_click"},
	} {
		result, text := c.call("hover_action", arguments, strings.HasPrefix(start, "Error"), `{"result":"`+start)
		var output map[string]any
		if json.Unmarshal([]byte(text), &output) != nil || !maps.Equal(output, result.StructuredContent.(map[string]any)) {
			t.Errorf("text %s, structured %v", text, result.StructuredContent)
		}
	}
}

func TestAScreenshotComesAsAnImage(t *testing.T) {
	t.Parallel()
	result, _ := serve(t).call("browser_visit", args{"url": sessiontest.Serve(t, "<p>Hello").URL, "need_screenshot": true}, false)
	if _, err := png.Decode(bytes.NewReader(result.Content[1].(*mcp.ImageContent).Data)); err != nil {
		t.Error(err)
	}
}

func TestALongListIsCutAndAllOfItCanBeReached(t *testing.T) {
	t.Parallel()
	var html strings.Builder
	for i := range 700 {
		fmt.Fprintf(&html, `<p><button onclick="log('%d')">Row %[1]d.</button>`, i)
	}
	site, c := sessiontest.Serve(t, html.String()), serve(t)
	_, text := c.call("browser_visit", args{"url": site.URL}, false, "Elements: 700", "[299]", `400 left out, 300 to 699`, `browser_find(keyword="list:300")`)
	if strings.Contains(text, "[300]") {
		t.Error("the list was not cut")
	}
	c.call("browser_find", args{"keyword": "list:300"}, false, "[300]", "[599]", `"list:600"`)
	c.call("browser_find", args{"keyword": "Row 650."}, false, `[650] button "Row 650."`, "[699]")
	c.call("browser_click", args{"element_index": 650}, false)
	site.Expect(t, "650")
}

// listen opens the socket in a state folder of the test's own, too deep for a socket's address.
func listen(t *testing.T, x *actions.Executor) *mcpserver.Listener {
	t.Helper()
	t.Cleanup(xdg.Reload)
	t.Setenv("XDG_STATE_HOME", filepath.Join(t.TempDir(), strings.Repeat("deep", 20)))
	xdg.Reload()
	listener, err := mcpserver.Listen(t.Context(), x)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	return listener
}

func join(t *testing.T, folder string) *client {
	t.Helper()
	return connect(t, func(conn net.Conn) error { return mcpserver.Join(t.Context(), folder, conn, conn) })
}

func TestAJoinedAgentPassesTheGateAndWritesInItsOwnFolder(t *testing.T) {
	x, folder := executor(t), t.TempDir()
	x.Gate(func(_ context.Context, request actions.Request) error {
		if request.Source.Verb().Name == "browser_state" {
			return errors.New("the user refused")
		}
		return nil
	})
	listen(t, x)
	c := join(t, folder)
	c.call("browser_state", nil, true, "Error (forbidden): the user refused")
	c.call("browser_screenshot", args{"download_screenshot_path": "shot.png"}, false)
	if _, err := os.Stat(filepath.Join(folder, "shot.png")); err != nil {
		t.Error(err)
	}
}

func TestTheSocketIsPrivateAndHasOneOwner(t *testing.T) {
	x := executor(t)
	listener := listen(t, x)
	for _, path := range []string{listener.Path, filepath.Dir(listener.Path)} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s: %v, %v", path, info, err)
		}
	}
	if _, err := mcpserver.Listen(t.Context(), x); err == nil || !strings.Contains(err.Error(), "another dowser --agent") {
		t.Errorf("a second listener got %v", err)
	}
	join(t, t.TempDir()).call("browser_state", nil, false)
}

func TestClosingReleasesAHeldCallAndRemovesTheSocket(t *testing.T) {
	x, held := executor(t), make(chan struct{})
	x.Gate(func(ctx context.Context, _ actions.Request) error {
		close(held)
		<-ctx.Done()
		return ctx.Err()
	})
	listener := listen(t, x)
	c := join(t, t.TempDir())
	go func() { _, _ = c.CallTool(t.Context(), &mcp.CallToolParams{Name: "browser_state"}) }()
	<-held
	listener.Close()
	if err := <-c.served; err == nil || !strings.Contains(err.Error(), "has quit") {
		t.Errorf("the agent's end got %v", err)
	}
	if _, err := os.Stat(listener.Path); err == nil {
		t.Error("the socket is still there")
	}
	if err := mcpserver.Join(t.Context(), "/", strings.NewReader(""), io.Discard); err == nil || !strings.Contains(err.Error(), "start dowser --agent") {
		t.Errorf("joining nothing got %v", err)
	}
}

func TestAHeldCallEndsWhenItsAgentLeaves(t *testing.T) {
	x, held, released := executor(t), make(chan struct{}), make(chan struct{})
	x.Gate(func(ctx context.Context, _ actions.Request) error {
		close(held)
		<-ctx.Done()
		close(released)
		return ctx.Err()
	})
	listen(t, x)
	var pipe net.Conn
	c := connect(t, func(conn net.Conn) error {
		pipe = conn
		return mcpserver.Join(t.Context(), "/", conn, conn)
	})
	go func() { _, _ = c.CallTool(t.Context(), &mcp.CallToolParams{Name: "browser_state"}) }()
	<-held
	pipe.Close()
	<-released
}

func TestAnAgentGetsWholeNamesAndIsAdvisedNoStep(t *testing.T) {
	t.Parallel()
	c, site := serve(t), sessiontest.Serve(t, `<button onclick="alert('Sure?')">Ask</button><button onclick="for (;;);">Spin</button>
		<p style="position: relative"><button id=save>Save; close</button><span id=veil style="position: absolute; inset: 0"></span></p>`)
	c.call("browser_visit", args{"url": site.URL}, false, `[2] button "Save; close"`)
	advised := func(tool string, arguments args, fails bool, parts ...string) {
		t.Helper()
		// Advice puts a step in backticks.
		if _, text := c.call(tool, arguments, fails, parts...); strings.Contains(text, "`") {
			t.Errorf("%s advises a step:\n%s", tool, text)
		}
	}
	advised("hover_action", args{"selector": "#save", "timeout": 0}, true, `[2] button \"Save; close\" is covered by span#veil; close or move that first`)
	advised("browser_click", args{"element_index": 2}, true, `[2] button "Save; close" is covered by span#veil; close or move that first`+"\n")
	advised("browser_click", args{"element_index": 0}, false, "To dismiss the dialog, call browser_click(element_index=3)")
	advised("browser_scroll_down", args{"scroll_amount": 10}, true, "dialog_open", "call browser_click(element_index=3)")
	advised("browser_click", args{"element_index": 3}, false, "Dismissed")
	advised("browser_click", args{"element_index": 1}, true, "unresponsive", "To go on, call browser_visit(")
	advised("browser_state", nil, false, "unresponsive", "To go on, call browser_visit(")
}
