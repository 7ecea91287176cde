class_name GdnetlintValues
extends RefCounted
## Turns the game's values into JSON that can be compared between peers.

const MOST_ENTRIES: int = 32
const MOST_CHARACTERS: int = 200


static func plain(value: Variant, depth: int = 2) -> Variant:
	match typeof(value):
		TYPE_NIL, TYPE_BOOL, TYPE_INT:
			return value
		TYPE_FLOAT:
			return value if is_finite(value) else str(value)
		TYPE_VECTOR2, TYPE_VECTOR2I:
			return [plain(value.x), plain(value.y)]
		TYPE_VECTOR3, TYPE_VECTOR3I:
			return [plain(value.x), plain(value.y), plain(value.z)]
		TYPE_VECTOR4, TYPE_QUATERNION:
			return [plain(value.x), plain(value.y), plain(value.z), plain(value.w)]
		TYPE_COLOR:
			return "#" + value.to_html()
		TYPE_BASIS:
			return [plain(value.x), plain(value.y), plain(value.z)]
		TYPE_TRANSFORM2D:
			return [plain(value.origin), plain(value.x), plain(value.y)]
		TYPE_TRANSFORM3D:
			return [plain(value.origin), plain(value.basis)]
		TYPE_OBJECT:
			return _object(value)
		TYPE_CALLABLE, TYPE_SIGNAL, TYPE_RID:
			return type_string(typeof(value))
		TYPE_DICTIONARY:
			var entries: Dictionary = {}
			if depth > 0 and value.size() <= MOST_ENTRIES:
				for key: Variant in value:
					entries[str(plain(key, 0))] = plain(value[key], depth - 1)
			return entries
	if typeof(value) < TYPE_ARRAY:
		# JSON.stringify leaves some control characters raw.
		return str(value).left(MOST_CHARACTERS).strip_escapes()
	var items: Array = []
	if depth > 0 and value.size() <= MOST_ENTRIES:
		for item: Variant in value:
			items.append(plain(item, depth - 1))
	return items


## Returns the bytes that a value takes in an RPC or a synchronizer's update.
static func wire_size(value: Variant) -> int:
	match typeof(value):
		TYPE_BOOL:
			return 1
		TYPE_INT:
			var size: int = absi(value)
			return 2 if size < 1 << 7 else 3 if size < 1 << 15 else 5 if size < 1 << 31 else 9
	return var_to_bytes(value).size()


static func _object(value: Variant) -> Variant:
	if not is_instance_valid(value):
		return null
	if value is Resource and value.resource_path != "":
		return value.resource_path
	return value.get_class()
