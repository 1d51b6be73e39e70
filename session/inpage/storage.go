package inpage

import _ "embed" // for the directive

// Storage is the module that reads and writes an origin's storage. It runs in a tab of dowser's own, never in a page.
//
//go:embed storage/storage.js
var Storage string
