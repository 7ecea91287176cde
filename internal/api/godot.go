package api

import (
	"slices"
	"strings"
)

// rows gives one meaning to several members. names is separated by spaces.
func rows(kind Kind, class, names string, meaning Row) []Row {
	var all []Row
	for name := range strings.FieldsSeq(names) {
		meaning.Kind, meaning.Class, meaning.Name = kind, class, name
		all = append(all, meaning)
	}
	return all
}

// godot is the table of Godot's own API.
func godot() []Row {
	return slices.Concat(godotOperations(), godotTriggers(), godotGuards(), godotMovement(), godotLocal())
}

func godotOperations() []Row {
	return slices.Concat(
		rows(Method, "", "map filter any all reduce sort_custom find_custom bsearch_custom", Row{Does: RunsCallable}),
		rows(Method, "", "tween_callback tween_method", Row{Does: DefersCallable}),
		rows(Method, "Thread", "start", Row{Does: StartsThread, Trigger: Thread}),
		rows(Method, "WorkerThreadPool", "add_task add_group_task", Row{Does: StartsThread, Trigger: Thread}),
		rows(Property, "MultiplayerSpawner", "spawn_function", Row{Does: StoresCallable, Trigger: SpawnFunction}),
		rows(Property, "SceneMultiplayer", "auth_callback", Row{Does: StoresCallable, Trigger: Auth}),

		rows(Method, "", "create_server", Row{Does: StartsServer}),
		rows(Method, "", "create_host", Row{Does: StartsServer, Transport: otherService}),
		rows(Method, "", "create_client", Row{Does: StartsClient}),
		rows(Method, "", "set_multiplayer_authority set_network_master", Row{Does: SetsAuthority}),
		rows(Method, "MultiplayerAPI", "get_remote_sender_id", Row{Does: ReadsSender, Guard: Differs}),

		rows(Method, "", "change_scene_to_file change_scene_to_packed", Row{Does: ChangesScene}),
		rows(Method, "", "change_scene_to_node", Row{Does: ChangesScene, Since: 6}),
		rows(Method, "", "reload_current_scene", Row{Does: ReloadsScene}),
		rows(Method, "", "unload_current_scene", Row{Does: UnloadsScene}),
		rows(Method, "", "add_child add_sibling", Row{Does: AddsNode}),
		rows(Method, "", "queue_free free", Row{Does: FreesNode}),
		rows(Method, "", "remove_child", Row{Does: RemovesChild}),
		rows(Method, "", "stop set_block_signals set_collision_mask_value", Row{Does: Silences}),

		rows(Method, "", "show hide", Row{Does: ShowsControl}),
		rows(Property, "Control", "visible disabled editable", Row{Does: ShowsControl}),
		rows(Property, "", "monitoring disabled collision_mask", Row{Does: EnablesOverlap}),
		rows(Property, "Node", "process_mode", Row{Does: EnablesNode}),
	)
}

func godotTriggers() []Row {
	const controlSignals = "pressed button_down button_up toggled text_submitted item_selected item_activated id_pressed gui_input value_changed"
	return slices.Concat(
		rows(Callback, "", "_init _static_init", Row{Trigger: Construct}),
		rows(Callback, "", "_enter_tree", Row{Trigger: EnterTree}),
		rows(Callback, "", "_ready", Row{Trigger: Ready}),
		rows(Callback, "", "_exit_tree", Row{Trigger: ExitTree}),
		rows(Callback, "", "_process", Row{Trigger: Frame, SetBy: "set_process"}),
		rows(Callback, "", "_physics_process", Row{Trigger: Physics, SetBy: "set_physics_process"}),
		rows(Callback, "", "_integrate_forces", Row{Trigger: Physics}),
		rows(Callback, "", "_input", Row{Trigger: Input, SetBy: "set_process_input"}),
		rows(Callback, "", "_unhandled_input", Row{Trigger: Input, SetBy: "set_process_unhandled_input"}),
		rows(Callback, "", "_unhandled_key_input", Row{Trigger: Input, SetBy: "set_process_unhandled_key_input"}),
		rows(Callback, "", "_shortcut_input", Row{Trigger: Input, SetBy: "set_process_shortcut_input"}),
		rows(Callback, "", "_gui_input _input_event", Row{Trigger: Input}),

		rows(Signal, "Control", controlSignals, Row{Trigger: Control}),
		rows(Signal, "SceneTreeTimer", "timeout", Row{Trigger: Delay}),
		rows(Signal, "Tween", "finished", Row{Trigger: Delay}),
		rows(Signal, "", "timeout", Row{Trigger: Timer}),
		rows(Signal, "", "process_frame", Row{Trigger: Frame}),
		rows(Signal, "", "physics_frame", Row{Trigger: Physics}),
		rows(Signal, "", "body_entered body_exited area_entered area_exited", Row{Trigger: Overlap}),
		rows(Signal, "", "animation_finished request_completed", Row{Trigger: Finished}),

		rows(Signal, "MultiplayerAPI", "peer_connected", Row{Trigger: Join}),
		rows(Signal, "MultiplayerPeer", "peer_connected", Row{Trigger: Join}),
		rows(Signal, "MultiplayerAPI", "peer_disconnected", Row{Trigger: Leave}),
		rows(Signal, "MultiplayerPeer", "peer_disconnected", Row{Trigger: Leave}),
		rows(Signal, "MultiplayerAPI", "connected_to_server", Row{Trigger: Connected}),
		rows(Signal, "MultiplayerAPI", "connection_failed", Row{Trigger: Failed}),
		rows(Signal, "MultiplayerAPI", "server_disconnected", Row{Trigger: Disconnected}),
		rows(Signal, "MultiplayerAPI", "peer_authenticating peer_authentication_failed", Row{Trigger: Auth}),
		rows(Signal, "MultiplayerSpawner", "spawned", Row{Trigger: Spawned}),
		rows(Signal, "MultiplayerSpawner", "despawned", Row{Trigger: Replicated}),
		rows(Signal, "MultiplayerSynchronizer", "synchronized", Row{Trigger: Replicated}),
		rows(Signal, "MultiplayerSynchronizer", "delta_synchronized", Row{Trigger: Replicated, Since: 1}),
	)
}

func godotGuards() []Row {
	return slices.Concat(
		rows(Method, "MultiplayerAPI", "is_server", Row{Guard: IsServer}),
		rows(Method, "", "is_multiplayer_authority", Row{Guard: IsAuthority}),
		rows(Method, "", "get_multiplayer_authority", Row{Guard: AuthorityID}),
		rows(Method, "MultiplayerAPI", "get_unique_id", Row{Guard: OwnID}),
		rows(Method, "MultiplayerPeer", "get_unique_id", Row{Guard: OwnID}),
		rows(Method, "", "has_multiplayer_peer get_multiplayer_peer", Row{Guard: HasPeer}),
		rows(Property, "", "multiplayer multiplayer_peer", Row{Guard: HasPeer}),
		rows(Method, "", "get_connection_status", Row{Guard: ConnectionStatus}),
		rows(Method, "OS", "has_feature", Row{Guard: HasFeature}),
		rows(Method, "DisplayServer", "get_name", Row{Guard: DisplayName}),
		rows(Method, "OS", "get_cmdline_args get_cmdline_user_args get_environment has_environment", Row{Guard: Launch}),
		rows(Method, "Engine", "is_editor_hint", Row{Guard: InEditor}),
		rows(Method, "MultiplayerAPI", "get_peers", Row{Guard: Differs}),
		rows(Method, "", "is_current get_camera_2d get_camera_3d", Row{Guard: Differs}),
		rows(Property, "", "current", Row{Guard: Differs}),

		rows(Method, "", "is_in_group", Row{SetBy: "add_to_group"}),
		rows(Method, "", "has_meta get_meta", Row{SetBy: "set_meta"}),
		rows(Method, "", "get_setting has_setting", Row{SetBy: "set_setting"}),
		rows(Method, "", "is_processing", Row{SetBy: "set_process"}),
		rows(Method, "", "is_physics_processing", Row{SetBy: "set_physics_process"}),
		rows(Method, "", "is_processing_input", Row{SetBy: "set_process_input"}),
		rows(Method, "", "is_visible is_visible_in_tree", Row{SetBy: "set_visible"}),
	)
}
