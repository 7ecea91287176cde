class_name GdnetlintTree
extends SceneTree
## The main loop of a played game. An autoload would shift the root's children, which games pick by index.

var _gdnetlint_probe: Node = GdnetlintProbe.attach(self)
