// Some npm packages hold Go files. This module boundary keeps node_modules out of ./... at the root.
module gdnetlint/editors/vscode

go 1.26.0
