version: "2"

run:
  allow-parallel-runners: true
  build-tags: [soak]

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - gochecknoinits
    - gocognit
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilnesserr
    - nolintlint
    - reassign
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    depguard:
      rules:
        only-session-drives-the-browser:
          files: ["!**/session/**", "!$test"]
          deny:
            - {pkg: github.com/go-rod/rod, desc: only session imports rod}
        session-is-the-lowest-layer:
          files: ["**/session/**", "!$test"]
          deny:
            - {pkg: dowser/actions, desc: imports run from ui to actions to session}
        nothing-imports-ui:
          files: ["**/session/**", "**/actions/**", "**/keymap/**", "!$test"]
          deny:
            - {pkg: dowser/ui, desc: imports run from ui to actions to session}
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    # Unchecked Close, Print and Remove calls.
    presets: [std-error-handling]
    paths: [node_modules]

formatters:
  enable: [gofmt, goimports]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
