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
  - &program
    id: program
    main: ./cmd/gdnetlint
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
  # A folder for each platform lets a team unpack several zips into one project.
  - <<: *program
    id: godot-plugin
    binary: addons/gdnetlint/bin/{{ .Os }}_{{ .Arch }}/gdnetlint

archives:
  - id: program
    ids: [program]
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - "*.md"
      - docs
      - completions/*gdnetlint*
      - editors/godot
      # Named one by one, to leave out what npm makes.
      - editors/vscode/{.npmrc,.vscodeignore,README.md,go.mod,*.json}
      - editors/vscode/src
      # The pages link into the source and the fixtures, and their commands run there.
      - "{.ci,.github,bench,cmd,fixtures,integration,internal,parser,proofs,rules,tscn}/**"
      - "{.golangci.yml,.goreleaser.yaml,.pre-commit-hooks.yaml,action.yml,go.mod,go.sum}"
  - id: godot-plugin
    ids: [godot-plugin]
    name_template: "{{ .ProjectName }}-godot-plugin_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    formats: [zip]
    files:
      - src: editors/godot/addons/gdnetlint
        dst: addons/gdnetlint
      - src: LICENSE
        dst: addons/gdnetlint/LICENSE

checksum:
  name_template: checksums.txt

release:
  draft: true
