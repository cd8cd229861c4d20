version: "2"
run:
  allow-serial-runners: true
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errname, errorlint, forbidigo, gocritic, intrange, misspell, modernize, nilerr, nolintlint, revive, testifylint, unconvert, unparam, usestdlibvars]
  settings:
    errcheck:
      exclude-functions: [(io.Closer).Close, (*os.File).Close, (*os.Root).Close, (net.Conn).Close, (net.Listener).Close, fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    forbidigo:
      forbid: [{pattern: NewControllerManagedBy, msg: operator.NewController bounds the back-off}]
    nolintlint: {require-explanation: true, require-specific: true}
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [flotilla.dev]
