package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"
)

func writeShort(w io.Writer, r *Report) error {
	out := bufio.NewWriter(w)
	for _, f := range r.Shown() {
		position := r.position(f.At)
		if strings.HasPrefix(strings.TrimSpace(position), "::") { // GitHub's runner would obey the line.
			position = "./" + position
		}
		fmt.Fprintf(out, "%s: %s: %s\n", position, r.label(f), Visible(f.Message))
	}
	return out.Flush()
}
