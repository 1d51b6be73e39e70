package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type arguments = map[string]any

// caller calls one tool of an MCP server, and returns the text of its answer.
type caller func(name string, args arguments) (string, error)

// mcpTool is an MCP server, and how to make a move with its tools.
type mcpTool struct {
	session *mcp.ClientSession
	call    caller
	format  listing
	perform func(call caller, m move, last listing) (string, error)
}

func (b *bench) connect(ctx context.Context, t *mcpTool, program string, args ...string) (tool, error) {
	client := mcp.NewClient(&mcp.Implementation{Name: "bench", Version: "1"}, nil)
	session, err := client.Connect(ctx, &mcp.CommandTransport{Command: b.command(ctx, program, args...)}, nil)
	if err != nil {
		return nil, err
	}
	t.session = session
	t.call = func(name string, args arguments) (text string, err error) {
		answer, err := session.CallTool(ctx, &mcp.CallToolParams{Name: name, Arguments: args})
		if err != nil {
			return "", err
		}
		for _, content := range answer.Content {
			if words, ok := content.(*mcp.TextContent); ok {
				text += words.Text
			}
		}
		if answer.IsError {
			return "", errors.New(text)
		}
		return text, nil
	}
	return t, nil
}

func (t *mcpTool) do(m move, last listing) (list listing, took time.Duration, err error) {
	began := time.Now()
	list = t.format
	list.text, err = t.perform(t.call, m, last)
	took = time.Since(began)
	// hover_action has read the page, and answers with what changed. Its effect is checked off the clock.
	if err == nil && list.text == "" {
		list.text, err = t.call("browser_state", arguments{})
	}
	return list, took, err
}

func (t *mcpTool) close() { t.session.Close() }

func (b *bench) startMCP(ctx context.Context) (tool, error) {
	format := listing{row: regexp.MustCompile(`\[(?P<ref>\d+)\] \w+ "(?P<name>[^"]*)`), excerpt: true}
	return b.connect(ctx, &mcpTool{format: format, perform: performWithDowser}, b.dowser, "mcp")
}

func performWithDowser(call caller, m move, last listing) (string, error) {
	if m.verb == "visit" {
		args := arguments{"url": m.text}
		if last.text != "" {
			args["citation_id"] = 1 // or each visit would open a tab
		}
		return call("browser_visit", args)
	}
	index, err := strconv.Atoi(last.ref(m.target))
	if err != nil {
		return "", err
	}
	args := arguments{"selector": "#bench-" + m.target.id}
	switch m.verb {
	case "click":
		return call("browser_click", arguments{"element_index": index})
	case "type":
		return call("browser_input", arguments{"element_index": index, "content": m.text})
	case "drag":
		args["action"], args["secondary_selector"] = "drag_and_drop", "#bench-"+m.onto.id
	}
	_, err = call("hover_action", args)
	return "", err
}

// outlineRow matches a row of the outline that both peers print.
func outlineRow() *regexp.Regexp {
	return regexp.MustCompile(`- '?\w+ "(?P<name>[^"\n]*)"[^\n]*?ref=(?P<ref>\w+)`)
}

func (b *bench) startPlaywright(ctx context.Context) (tool, error) {
	snapshotLink := regexp.MustCompile(`\[Snapshot\]\((.+)\)`)
	perform := func(call caller, m move, last listing) (string, error) {
		name, args := "browser_navigate", arguments{"url": m.text}
		switch m.verb {
		case "click", "hover":
			name, args = "browser_"+m.verb, arguments{"target": last.ref(m.target)}
		case "type":
			name, args = "browser_type", arguments{"target": last.ref(m.target), "text": m.text}
		case "drag":
			name, args = "browser_drag", arguments{"startTarget": last.ref(m.target), "endTarget": last.ref(m.onto)}
		}
		answer, err := call(name, args)
		if err != nil {
			return "", err
		}
		// Most of its tools save the new list in a file, and the others give none.
		link := snapshotLink.FindStringSubmatch(answer)
		if link == nil {
			return call("browser_snapshot", arguments{})
		}
		saved, err := os.ReadFile(filepath.Join(b.home, link[1]))
		return string(saved), err
	}
	return b.connect(ctx, &mcpTool{format: listing{row: outlineRow()}, perform: perform},
		filepath.Join(b.peers, ".bin/playwright-mcp"), "--headless", "--isolated", "--executable-path", b.browser)
}
