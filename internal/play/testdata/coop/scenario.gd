extends RefCounted
## Two players chat, shoot, get hurt, open the door, and go on to the next level once a third has joined.

const CHAT: String = "[b]hello[/b]"


func play(me: Variant) -> void:
	await me.wait_until(func() -> bool: return me.find(str(me.id)) != null, "a player of its own")
	if me.name == "client1":
		await me.type("Say", CHAT, true)
		await me.hold("fire")
	await me.wait_until(func() -> bool: return CHAT in me.find("Log").get_parsed_text(), "the chat line as it was typed", 3.0)
	await me.meet()

	if me.name == "host":
		me.find("Players").get_child(-1).health.take_damage(40, 0)
	await me.meet()

	if me.name == "client1":
		var player: Node2D = me.find(str(me.id))
		var door: Node2D = me.find("Door")
		await me.hold("move_left", func() -> bool: return player.position.x < door.position.x + 40.0)
	await me.meet()
	# With lag, a walk overshoots.
	if me.name == "host":
		for player: Node2D in me.find("Players").get_children():
			player.position = me.find("Door").position
	await me.meet()
	if me.name == "client1":
		await me.hold("interact")
	await me.wait_until(func() -> bool: return me.find("Door").is_open, "the door to open", 3.0)


func after_late_join(me: Variant) -> void:
	if me.name == "client1":
		await me.hold("interact")
	await me.wait_until(func() -> bool: return me.find("Vault") != null, "the next level", 3.0)
