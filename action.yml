name: gdnetlint
description: Find multiplayer mistakes in Godot projects, and annotate the lines.
branding:
  icon: wifi
  color: blue

inputs:
  path:
    description: Projects, folders or files to check, one a line.
    default: .
  format:
    description: Output format. The default annotates the pull request.
    default: ""
  fail-on:
    description: "The mildest finding that fails the step: error, warning, note or never."
    default: ""
  output:
    description: A file to write the report to, in place of the log. Its folder is created.
    default: ""
  args:
    description: More arguments for gdnetlint check, one a line.
    default: ""

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version: "1.26"
        # The cache is keyed on a go.sum in the workspace, which a game does not have.
        cache: false

    - name: Build gdnetlint
      shell: bash
      env:
        ACTION_REF: ${{ github.action_ref }}
      # A downloaded action has a ref and no git history. A local one has it the other way round.
      run: |
        version=${ACTION_REF:-$(git -C "$GITHUB_ACTION_PATH" describe --tags --always 2>/dev/null || true)}
        go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -ldflags "-X main.version=$version" \
          -o "$RUNNER_TEMP/gdnetlint-bin/" ./cmd/gdnetlint

    - name: Run gdnetlint
      shell: bash
      # Inputs arrive as variables, so the shell never reads them as code.
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_FORMAT: ${{ inputs.format }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_OUTPUT: ${{ inputs.output }}
        INPUT_ARGS: ${{ inputs.args }}
      run: |
        command=("$RUNNER_TEMP/gdnetlint-bin/gdnetlint" check)
        add_lines() {
          while IFS= read -r line; do
            if [[ -n $line ]]; then command+=("$line"); fi
          done <<<"$1"
        }
        if [[ -n $INPUT_FORMAT ]]; then command+=("--format=$INPUT_FORMAT"); fi
        if [[ -n $INPUT_FAIL_ON ]]; then command+=("--fail-on=$INPUT_FAIL_ON"); fi
        add_lines "$INPUT_ARGS"
        command+=(--)
        add_lines "$INPUT_PATH"
        if [[ -n $INPUT_OUTPUT ]]; then
          if ! { mkdir -p -- "$(dirname -- "$INPUT_OUTPUT")" && : >"$INPUT_OUTPUT"; }; then
            echo "gdnetlint: cannot write the report to the file that the input 'output' names" >&2
            exit 2
          fi
          exec >"$INPUT_OUTPUT"
        fi
        "${command[@]}"
