package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// exportDir holds the modules that exported tests carry, and their bundles.
const exportDir = "../../actions/export/"

// bundle is one script, made of entry modules and all that they import.
type bundle struct {
	path    string
	entries []string
	// global names the variable that gets the entries' exports, if they have any.
	global string
	minify bool
}

func bundles() []bundle {
	all := []bundle{
		{path: "bundles/isolated.js", entries: []string{"./src/start.js"}, global: "api"},
		{path: "bundles/main.js", entries: []string{"./src/main/start.js"}},
	}
	// A test carries the one set of routines that its steps need, so the modules that they share come once.
	for _, names := range [][]string{{"locate"}, {"aim"}, {"aim", "fields"}, {"aim", "drag"}, {"aim", "fields", "drag"}} {
		b := bundle{path: exportDir + "bundles/" + strings.Join(names, "-") + ".js", global: "api", minify: true}
		for _, name := range names {
			b.entries = append(b.entries, exportDir+"src/"+name+".js")
		}
		all = append(all, b)
	}
	return all
}

func (b bundle) build() ([]byte, error) {
	result := api.Build(api.BuildOptions{
		Stdin:             &api.StdinOptions{Contents: "export * from '" + strings.Join(b.entries, "'; export * from '") + "';", ResolveDir: "."},
		GlobalName:        b.global,
		TsconfigRaw:       `{"compilerOptions": {"alwaysStrict": true}}`,
		Bundle:            true,
		Format:            api.FormatIIFE,
		Banner:            map[string]string{"js": header},
		MinifyWhitespace:  b.minify,
		MinifyIdentifiers: b.minify,
		MinifySyntax:      b.minify,
	})
	if faults := slices.Concat(result.Errors, result.Warnings); len(faults) > 0 {
		return nil, errors.New(strings.Join(api.FormatMessages(faults, api.FormatMessagesOptions{}), ""))
	}
	return result.OutputFiles[0].Contents, nil
}
