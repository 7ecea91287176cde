package parser

type kind uint8

const (
	tInvalid kind = iota
	tEOF
	tNewline // stands in for a token that starts a line; see parser.kind
	tStopped // stands in for any token between an error and its recovery
	tUnclosedString
	tBadNumber
	tInt
	tFloat
	tString
	tAnnotation

	tLParen
	tRParen
	tLBracket
	tRBracket
	tLBrace
	tRBrace
	tComma
	tColon
	tSemicolon
	tDot
	tDotDot
	tEllipsis
	tArrow
	tDollar
	tAssign
	tCompoundAssign
	tCompare
	tOrOr
	tAndAnd
	tBang
	tPipe
	tCaret
	tAmpersand
	tShift
	tPlus
	tMinus
	tStar
	tSlash
	tPercent
	tPower
	tTilde

	// Every kind from here on is a word. Words that Godot reserves but that
	// read like names (self, preload, void, when) are tName.
	tName
	tMatch
	tAnd
	tAs
	tAwait
	tBool
	tClass
	tClassName
	tConst
	tElif
	tElse
	tEnum
	tExtends
	tFor
	tFunc
	tIf
	tIn
	tIs
	tJump // break, continue or breakpoint
	tNot
	tNull
	tOr
	tPass
	tReturn
	tSignal
	tStatic
	tVar
	tWhile
)

func (k kind) isWord() bool { return k >= tName }

// isName includes match, which is a keyword only where it starts a statement.
func (k kind) isName() bool { return k == tName || k == tMatch }

// endsElement reports whether k follows an element of a bracketed list.
func (k kind) endsElement() bool {
	return k == tComma || k == tRParen || k == tRBracket || k == tRBrace
}

type token struct {
	Span
	kind kind
	// startsLine is set on the first token of a line that no backslash continues.
	startsLine bool
	// indent is that line's indentation in columns, and -1 at the end of the file.
	indent int
}

func wordKind(word string) kind {
	switch word {
	case "and":
		return tAnd
	case "as":
		return tAs
	case "await":
		return tAwait
	case "break", "breakpoint", "continue":
		return tJump
	case "class":
		return tClass
	case "class_name":
		return tClassName
	case "const":
		return tConst
	case "elif":
		return tElif
	case "else":
		return tElse
	case "enum":
		return tEnum
	case "extends":
		return tExtends
	case "false", "true":
		return tBool
	case "for":
		return tFor
	case "func":
		return tFunc
	case "if":
		return tIf
	case "in":
		return tIn
	case "is":
		return tIs
	case "match":
		return tMatch
	case "not":
		return tNot
	case "null":
		return tNull
	case "or":
		return tOr
	case "pass":
		return tPass
	case "return":
		return tReturn
	case "signal":
		return tSignal
	case "static":
		return tStatic
	case "var":
		return tVar
	case "while":
		return tWhile
	}
	return tName
}

// isNetKeyword reports whether word marked a remote method or variable in Godot 3.
func isNetKeyword(word string) bool {
	switch word {
	case "remote", "remotesync", "master", "mastersync", "puppet", "puppetsync", "sync", "slave":
		return true
	}
	return false
}
