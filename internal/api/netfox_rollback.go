package api

func netfoxRollback() []Row { return rows(Callback, "", "_rollback_tick", Row{Trigger: Physics}) }
