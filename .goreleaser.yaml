version: 2
project_name: dryfit

before:
  hooks:
    - go run ./tools/releasegate -completions .tools/completions

builds:
  - &static
    id: dryfit
    main: ./cmd/dryfit
    binary: dryfit
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/dryfit/dryfit/internal/result.stampedVersion={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - <<: *static
    id: dryfit-mcp
    main: ./cmd/dryfit-mcp
    binary: dryfit-mcp

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README.md
      - SECURITY.md
      - docs/*
      - src: .tools/completions/*
        dst: completions
        strip_parent: true

nfpms:
  - formats: [deb]
    maintainer: The dryfit authors
    description: Checks MCP servers, coding-agent adapters and agent boards, with no side effects
    license: MIT
    section: devel
    recommends: [ca-certificates, git]
    suggests: [nodejs]
    contents:
      - { src: .tools/completions/dryfit.bash, dst: /usr/share/bash-completion/completions/dryfit }
      - { src: .tools/completions/dryfit.zsh, dst: /usr/share/zsh/vendor-completions/_dryfit }
      - { src: .tools/completions/dryfit.fish, dst: /usr/share/fish/vendor_completions.d/dryfit.fish }
      - { src: LICENSE, dst: /usr/share/doc/dryfit/copyright }

checksum:
  name_template: checksums.txt

snapshot:
  # `npm run package` passes internal/result/VERSION. A release takes its tag.
  # Without the g, npm would refuse a commit such as 0123456 as a number with a leading zero.
  version_template: "{{ .Env.DRYFIT_VERSION }}-snapshot.g{{ .ShortCommit }}"

# This builds packages in dist/. Publishing them is the maintainer's own step.
release:
  disable: true
changelog:
  disable: true
