class_name GdnetlintWire
extends RefCounted
## Lines of JSON, to and from gdnetlint on loopback.

const NEWLINE: int = 10

var _socket: StreamPeerTCP = StreamPeerTCP.new()
var _unread: PackedByteArray = PackedByteArray()


## Connects, and says what the connection is for.
func _init(greeting: Dictionary) -> void:
	_socket.connect_to_host("127.0.0.1", int(OS.get_environment("GDNETLINT_PLAY_PORT")))
	while _socket.poll() == OK and _socket.get_status() == StreamPeerTCP.STATUS_CONNECTING:
		OS.delay_msec(1)
	greeting["token"] = OS.get_environment("GDNETLINT_PLAY_TOKEN")
	if is_open():
		_socket.set_no_delay(true)
		send(greeting)


## Puts one question, and blocks until it is answered.
static func ask(question: Dictionary) -> Dictionary:
	var wire: GdnetlintWire = GdnetlintWire.new(question)
	var answer: Dictionary = wire.receive()
	while answer.is_empty() and wire.is_open():
		OS.delay_msec(1)
		answer = wire.receive()
	return answer


func is_open() -> bool:
	_socket.poll()
	return _socket.get_status() == StreamPeerTCP.STATUS_CONNECTED


func send(message: Dictionary) -> void:
	_socket.put_data((JSON.stringify(message, "", false) + "\n").to_utf8_buffer())


## Returns the next message, or an empty one.
func receive() -> Dictionary:
	if is_open() and _socket.get_available_bytes() > 0:
		_unread.append_array(_socket.get_data(_socket.get_available_bytes())[1])
	var end: int = _unread.find(NEWLINE)
	if end < 0:
		return {}
	var line: String = _unread.slice(0, end).get_string_from_utf8()
	_unread = _unread.slice(end + 1)
	return JSON.parse_string(line)
