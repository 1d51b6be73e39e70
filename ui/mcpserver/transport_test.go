package mcpserver_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"dowser/ui/mcpserver"
)

// rawClient agrees on a version of MCP. The function that it returns sends a line, and
// then a ping, and gives the id and the error code of each answer but the ping's.
func rawClient(t *testing.T, version string) func(line string, answers int) string {
	t.Helper()
	near, far := net.Pipe()
	agent, served := executor(t).Agent(t.TempDir()), make(chan error)
	go func() { served <- mcpserver.Serve(t.Context(), agent, far, far) }()
	t.Cleanup(func() { near.Close(); t.Log("the server ended with", <-served) })
	in := bufio.NewReader(near)
	exchange := func(line string, answers int) string {
		go func() { fmt.Fprintf(near, "%s\n%s\n", line, `{"jsonrpc":"2.0","id":"alive","method":"ping"}`) }()
		var got []string
		for alive := false; !alive || len(got) < answers; {
			text, err := in.ReadString('\n')
			if err != nil {
				t.Fatalf("the server hung up after %.80q", line)
			}
			if summary := summarise(t, text); summary == `"alive":0` {
				alive = true
			} else {
				got = append(got, summary)
			}
		}
		return strings.Join(got, " ")
	}
	exchange(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"`+version+`","capabilities":{},"clientInfo":{"name":"raw","version":"1"}}}`, 1)
	return exchange
}

func summarise(t *testing.T, text string) string {
	t.Helper()
	var batch []json.RawMessage
	if json.Unmarshal([]byte(text), &batch) == nil {
		var parts []string
		for _, item := range batch {
			parts = append(parts, summarise(t, string(item)))
		}
		slices.Sort(parts)
		return fmt.Sprint(parts)
	}
	var answer struct {
		ID    json.RawMessage
		Error struct{ Code int }
	}
	if err := json.Unmarshal([]byte(text), &answer); err != nil {
		t.Fatalf("%v: %s", err, text)
	}
	return fmt.Sprintf("%s:%d", answer.ID, answer.Error.Code)
}

func TestABadLineIsAnsweredAndTheServerGoesOn(t *testing.T) {
	t.Parallel()
	const ping, notice = `{"jsonrpc":"2.0","id":7,"method":"ping"}`, `{"jsonrpc":"2.0","method":"notifications/other"}`
	for version, cases := range map[string][][2]string{
		"2025-06-18": {
			{`hello`, `null:-32700`},
			{`{"jsonrpc":"2.0","id":7,`, `null:-32700`},
			{ping + ping, `null:-32700`},
			{" " + ping + " \r", `7:0`},
			{``, ``},
			{`42`, `null:-32600`},
			{`{"id":7,"method":"ping"}`, `7:-32600`},
			{`{"jsonrpc":"2.0","id":"a"}`, `"a":-32600`},
			{`{"jsonrpc":"2.0","id":7,"method":1}`, `7:-32600`},
			{`{"jsonrpc":"2.0","id":null,"method":"ping"}`, `null:-32600`},
			{`{"jsonrpc":"2.0","id":1.5,"method":"ping"}`, `null:-32600`},
			{`{"jsonrpc":"2.0","id":7,"method":"nothing"}`, `7:-32601`},
			{`{"jsonrpc":"2.0","id":7,"method":"tools/call","params":5}`, `7:-32602`},
			{`{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":""}}`, ``},
			{`"` + strings.Repeat("a", 17<<20) + `"`, `null:-32600`},
			{"[" + ping + "]", `null:-32600`},
		},
		"2025-03-26": {
			{`[]`, `null:-32600`},
			{"[" + notice + "," + notice + "]", ``},
			{"[" + ping + "," + notice + ",1," + ping + "]", `[7:0 null:-32600 null:-32600]`},
		},
	} {
		t.Run(version, func(t *testing.T) {
			exchange := rawClient(t, version)
			for _, c := range cases {
				if got := exchange(c[0], min(len(c[1]), 1)); got != c[1] {
					t.Errorf("%.80s: got %s, want %s", c[0], got, c[1])
				}
			}
		})
	}
}

func TestNoLineEndsTheServer(t *testing.T) {
	t.Parallel()
	exchange := rawClient(t, "2025-03-26")
	values := rapid.SampledFrom([]string{`null`, `1`, `"x"`, `[]`, `{}`, `{"name":null}`, `{"name":"browser_state","arguments":7}`, `{"_meta":1}`, `"`, "\x00\xff"})
	methods := rapid.SampledFrom([]string{"initialize", "ping", "tools/list", "tools/call", "notifications/cancelled", "notifications/initialized", ""})
	rapid.Check(t, func(t *rapid.T) {
		line := fmt.Sprintf(`{"jsonrpc":"2.0","%s":%s,"method":%q,"params":%s}`,
			rapid.SampledFrom([]string{"id", "other"}).Draw(t, "key"), values.Draw(t, "id"), methods.Draw(t, "method"), values.Draw(t, "params"))
		if rapid.Bool().Draw(t, "batch") {
			line = "[" + line + "," + values.Draw(t, "second") + "]"
		}
		exchange(line, 0) // it fails unless the ping that follows is answered
	})
}
