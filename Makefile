# Building needs only Go. Each other target installs what it lacks.

# Tools live outside the tree, where all clones share them.
CACHE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/dowser-dev
GOLANGCI_VERSION := v2.15.0
GOLANGCI := $(CACHE)/golangci-lint-$(GOLANGCI_VERSION)/golangci-lint
NPM_PACKAGES := node_modules/.package-lock.json

.PHONY: build run test lint format

build:
	go build -o dowser .

run: build
	@.ci/need browser
	./dowser $(ARGS)

# One package at a time: each starts browsers, which keep two cores busy.
test: $(NPM_PACKAGES)
	@.ci/need browser node python
	go test -p 1 -timeout 20m $(ARGS) ./...

lint: $(NPM_PACKAGES) $(GOLANGCI)
	go vet ./...
	"$(GOLANGCI)" run
	node_modules/.bin/biome ci --error-on-warnings
	node_modules/.bin/tsc

format: $(NPM_PACKAGES) $(GOLANGCI)
	"$(GOLANGCI)" fmt
	node_modules/.bin/biome format --write

# Playwright is held at the last release that runs on Node 18, which is what
# Debian 12 and Ubuntu 24.04 install.
$(NPM_PACKAGES): package-lock.json
	@.ci/need node
	npm ci

$(GOLANGCI):
	GOBIN="$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)
