## Loads the files named in the user arguments, before any node enters the tree, and runs nothing.
extends SceneTree


func _initialize() -> void:
	for path in OS.get_cmdline_user_args():
		print("@loading ", path)
		if ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_REUSE) == null:
			print("ERROR: it did not load")
	print("@done")
	for autoload in root.get_children():
		autoload.free()
	quit()
