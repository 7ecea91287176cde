version: 2
project_name: gdnetlint

before:
  hooks:
    # The folder ignores itself, so that Go does not stamp the binaries as modified.
    - sh -c 'mkdir -p completions && echo "*" > completions/.gitignore'
    - sh -c 'go run ./cmd/gdnetlint completion bash > completions/gdnetlint.bash'
    - sh -c 'go run ./cmd/gdnetlint completion zsh > completions/_gdnetlint'
    - sh -c 'go run ./cmd/gdnetlint completion fish > completions/gdnetlint.fish'
    - sh -c 'go run ./cmd/gdnetlint completion powershell > completions/gdnetlint.ps1'

builds:
  - main: ./cmd/gdnetlint
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README.md
      - CONTRIBUTING.md
      - docs/*.md
      - docs/images/*
      - completions/*gdnetlint*

checksum:
  name_template: checksums.txt

release:
  draft: true
