class_name GdnetlintPing
extends Node
## A round trip through the game's own connection. It is reliable, so what was sent before it has arrived when it returns.

var _sent: int = 0
var _answered: int = 0
var _answered_usec: int = 0


## Returns the milliseconds that it took, or 0 if the session ended first.
func round_trip(network: GdnetlintNetwork, patience_msec: int) -> float:
	var began: int = Time.get_ticks_usec()
	_sent += 1
	_ask.rpc_id(1, _sent)
	while _answered < _sent:
		await Engine.get_main_loop().process_frame
		if not network.is_in_session() or Time.get_ticks_usec() - began > patience_msec * 1000:
			return 0.0
	return (_answered_usec - began) / 1000.0


@rpc("any_peer", "reliable")
func _ask(number: int) -> void:
	_answer.rpc_id(multiplayer.get_remote_sender_id(), number)


@rpc("any_peer", "reliable")
func _answer(number: int) -> void:
	_answered = number
	_answered_usec = Time.get_ticks_usec()
