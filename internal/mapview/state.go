package mapview

import "gdnetlint/internal/netmap"

func (terminal) state(netmap.Unit) {}
