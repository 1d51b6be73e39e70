package ui

import "dowser/keymap"

// DefaultKeys returns the built-in bindings.
func DefaultKeys() *keymap.Map { return keymap.Default() }

// LoadKeys returns the built-in bindings with the overrides of a config file.
func LoadKeys(path string) (*keymap.Map, error) { return keymap.Load(path) }
