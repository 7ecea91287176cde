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

type keyword struct {
	word string
	kind kind
}

// keywords is a hash table in which most other names find an empty bucket, which is quicker than a switch or a map.
var keywords = func() (buckets [256][]keyword) {
	for _, entry := range []keyword{
		{"and", tAnd}, {"as", tAs}, {"await", tAwait}, {"break", tJump}, {"breakpoint", tJump}, {"class", tClass},
		{"class_name", tClassName}, {"const", tConst}, {"continue", tJump}, {"elif", tElif}, {"else", tElse},
		{"enum", tEnum}, {"extends", tExtends}, {"false", tBool}, {"for", tFor}, {"func", tFunc}, {"if", tIf},
		{"in", tIn}, {"is", tIs}, {"match", tMatch}, {"not", tNot}, {"null", tNull}, {"or", tOr}, {"pass", tPass},
		{"return", tReturn}, {"signal", tSignal}, {"static", tStatic}, {"true", tBool}, {"var", tVar}, {"while", tWhile},
	} {
		bucket := &buckets[bucketOf(entry.word)]
		*bucket = append(*bucket, entry)
	}
	return buckets
}()

func bucketOf(word string) byte { return word[0]*29 + word[len(word)-1]*7 + byte(len(word))*53 }

// wordKind returns the kind of a word, which is not empty.
func wordKind(word string) kind {
	for _, entry := range keywords[bucketOf(word)] {
		if entry.word == word {
			return entry.kind
		}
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
