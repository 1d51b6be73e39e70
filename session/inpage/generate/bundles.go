package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// bundle is one script, made of an entry module and all that it imports.
type bundle struct {
	path, entry string
	// global names the variable that gets the entry's exports, if it has any.
	global string
}

func bundles() []bundle {
	return []bundle{
		{"bundles/isolated.js", "src/start.js", "api"},
		{"bundles/main.js", "src/main/start.js", ""},
	}
}

func (b bundle) build() ([]byte, error) {
	result := api.Build(api.BuildOptions{
		EntryPoints: []string{b.entry},
		GlobalName:  b.global,
		Bundle:      true,
		Format:      api.FormatIIFE,
		Banner:      map[string]string{"js": header},
	})
	if faults := slices.Concat(result.Errors, result.Warnings); len(faults) > 0 {
		return nil, errors.New(strings.Join(api.FormatMessages(faults, api.FormatMessagesOptions{}), ""))
	}
	return result.OutputFiles[0].Contents, nil
}
