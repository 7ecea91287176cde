package lsp

// The parts of LSP 3.17 that the server uses.

const (
	codeNotInitialized  = -32002
	codeContentModified = -32801

	syncIncremental = 2
	fileChanged     = 2

	messageError   = 1
	messageWarning = 2
	messageInfo    = 3

	severityError   = 1
	severityWarning = 2
	severityHint    = 4

	kindQuickFix = "quickfix"
	// A request for kindAnyFixAll includes kindFixAll, since kinds nest.
	kindAnyFixAll = "source.fixAll"
	kindFixAll    = kindAnyFixAll + "." + serverName
)

// object is JSON that is only ever written.
type object = map[string]any

type position struct {
	Line      uint32 `json:"line"`
	Character uint32 `json:"character"`
}

type span struct {
	Start position `json:"start"`
	End   position `json:"end"`
}

type location struct {
	URI   string `json:"uri"`
	Range span   `json:"range"`
}

type identifier struct {
	URI string `json:"uri"`
}

type initializeParams struct {
	RootURI          string       `json:"rootUri"`
	WorkspaceFolders []identifier `json:"workspaceFolders"`
	Capabilities     capabilities `json:"capabilities"`
}

type capabilities struct {
	General struct {
		PositionEncodings []encoding
	}
	Workspace struct {
		WorkspaceEdit         struct{ DocumentChanges bool }
		InlayHint             struct{ RefreshSupport bool }
		DidChangeWatchedFiles struct{ DynamicRegistration, RelativePatternSupport bool }
	}
	TextDocument struct {
		PublishDiagnostics struct{ RelatedInformation, VersionSupport bool }
		CodeAction         struct{ CodeActionLiteralSupport any }
		Hover              struct{ ContentFormat []markup }
	}
}

// documentParams serves every message about one document.
type documentParams struct {
	TextDocument struct {
		URI, Text string
		Version   int
	}
	ContentChanges []contentChange
	Position       position
	Range          span
	Context        struct{ Only []string }
}

type inlayHint struct {
	Position    position `json:"position"`
	Label       string   `json:"label"`
	Tooltip     string   `json:"tooltip"`
	PaddingLeft bool     `json:"paddingLeft"`
}

type contentChange struct {
	// Range is nil when Text is the whole document.
	Range *span  `json:"range,omitempty"`
	Text  string `json:"text"`
}

type watchedFilesParams struct {
	Changes []struct {
		URI  string
		Type int
	}
}

type foldersParams struct {
	Event struct{ Added, Removed []identifier }
}

type diagnostic struct {
	Range    span      `json:"range"`
	Severity int       `json:"severity"`
	Code     string    `json:"code"`
	Source   string    `json:"source"`
	Message  string    `json:"message"`
	Related  []related `json:"relatedInformation,omitempty"`
}

type related struct {
	Location location `json:"location"`
	Message  string   `json:"message"`
}

type publishParams struct {
	URI         string       `json:"uri"`
	Version     *int         `json:"version,omitempty"`
	Diagnostics []diagnostic `json:"diagnostics"`
}

type codeAction struct {
	Title       string        `json:"title"`
	Kind        string        `json:"kind"`
	Diagnostics []diagnostic  `json:"diagnostics,omitempty"`
	IsPreferred bool          `json:"isPreferred,omitempty"`
	Edit        workspaceEdit `json:"edit"`
}

type workspaceEdit struct {
	Changes         map[string][]textEdit `json:"changes,omitempty"`
	DocumentChanges []documentEdit        `json:"documentChanges,omitempty"`
}

type documentEdit struct {
	TextDocument struct {
		URI string `json:"uri"`
		// Version is nil for a file that is not open.
		Version *int `json:"version"`
	} `json:"textDocument"`
	Edits []textEdit `json:"edits"`
}

type textEdit struct {
	Range   span   `json:"range"`
	NewText string `json:"newText"`
}
