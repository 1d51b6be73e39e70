package main

import (
	"bytes"
	"os"
	"testing"
)

func TestGeneratedFilesAreFresh(t *testing.T) {
	t.Chdir("..")
	err := generate(func(path string, want []byte) error {
		have, err := os.ReadFile(path)
		if !bytes.Equal(have, want) {
			t.Errorf("%s is out of date; run make generate", path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
