package report

import (
	"bufio"
	"fmt"
	"io"
)

func writeShort(w io.Writer, r *Report) error {
	out := bufio.NewWriter(w)
	for _, f := range r.shown() {
		fmt.Fprintf(out, "%s: %s: %s\n", r.position(f.At), r.label(f), Visible(f.Message))
	}
	return out.Flush()
}
