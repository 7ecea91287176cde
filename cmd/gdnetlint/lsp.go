package main

import (
	"github.com/spf13/cobra"

	"gdnetlint/internal/lsp"
)

func newLSPCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "lsp",
		Short: "Run the language server, for an editor",
		Long:  "Speaks the Language Server Protocol on standard input and output. An editor starts it; see docs/editors.md.",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			tuneHeap(manyFiles, editorGCPercent)
			err := lsp.Serve(command.InOrStdin(), command.OutOrStdout(), buildVersion())
			if err != nil {
				tell(command.ErrOrStderr(), err.Error())
				return errFindings // The protocol asks for status 1.
			}
			return nil
		},
	}
	command.Flags().Bool("stdio", true, "use standard input and output, as it always does; some editors pass this")
	return command
}
