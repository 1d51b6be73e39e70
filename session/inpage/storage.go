package inpage

import (
	_ "embed" // for the directive
	"encoding/json"
)

// Storage is the module that the stubs in this file call. It runs in a tab of dowser's own, never in a page.
//
//go:embed src/storage/storage.js
var Storage string

// Item is one of local storage.
type Item struct {
	Name string `json:"name"`
	// Value stays JSON: compressed text has halves of surrogate pairs, which a Go string would lose.
	Value json.RawMessage `json:"value"`
}

// Origin is an origin's local storage, and the names of its IndexedDB databases.
type Origin struct {
	LocalStorage []Item
	Databases    []string
}

// Database is a database's content, unless it is too large, and the types of value in it that were lost.
type Database struct {
	Database json.RawMessage
	Lost     []string
}

// ReadOrigin reads the document's origin.
func ReadOrigin() Call[Origin] { return call[Origin]("readOrigin") }

// ReadDatabase reads a database in Playwright's format.
func ReadDatabase(name string) Call[Database] { return call[Database]("readDatabase", name) }

// WriteItems adds to local storage.
func WriteItems(items []Item) Command { return command("writeItems", items) }

// WriteDatabase adds a database's records, and makes the stores that are missing.
func WriteDatabase(database json.RawMessage) Command { return command("writeDatabase", database) }
