package api

// Transport is what is known of a kind of peer.
type Transport struct {
	Name string
}
