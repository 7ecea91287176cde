package parser

import (
	"strconv"
	"strings"
)

// number returns the kind and the end of the numeric literal at start.
func (l *lexer) number(start int) (kind, int) {
	k, i := tInt, start
	if base := baseOf(l.src[start:]); base != 10 {
		i = l.digitsEnd(start+2, base)
		if i == start+2 || l.src[start+2] == '_' {
			k = tBadNumber
		}
	} else {
		i = l.digitsEnd(i, base)
		if l.at(i) == '.' && l.at(i+1) != '.' {
			k, i = tFloat, l.digitsEnd(i+1, base)
		}
		if l.at(i)|0x20 == 'e' {
			exponent := i + 1
			if l.at(exponent) == '+' || l.at(exponent) == '-' {
				exponent++
			}
			if isDigit(l.at(exponent)) {
				k, i = tFloat, l.digitsEnd(exponent, base)
			}
		}
	}
	if end := l.wordEnd(i); end > i || strings.Contains(l.src[start:i], "__") {
		return tBadNumber, end
	}
	return k, i
}

func (l *lexer) digitsEnd(i, base int) int {
	for ; ; i++ {
		c := l.at(i)
		isHexLetter := base == 16 && (c|0x20)-'a' < 6
		if c != '_' && !isHexLetter && (!isDigit(c) || int(c-'0') >= base) {
			return i
		}
	}
}

func baseOf(literal string) int {
	if len(literal) > 1 && literal[0] == '0' {
		switch literal[1] {
		case 'x', 'X':
			return 16
		case 'b', 'B':
			return 2
		}
	}
	return 10
}

// numberLiteral reads a tInt or a tFloat. The lexer has checked the digits, so
// conversion can fail only on range, which is no syntax error in Godot.
func (p *parser) numberLiteral() Expr {
	tok, digits := p.tok, p.text()
	p.advance()
	if len(digits) == 1 {
		return p.ints.New(Int{tok.Span, int64(digits[0] - '0')})
	}
	digits = strings.ReplaceAll(digits, "_", "")
	if tok.kind == tFloat {
		value, _ := strconv.ParseFloat(digits, 64)
		return p.floats.New(Float{tok.Span, value})
	}
	base := baseOf(digits)
	if base != 10 {
		digits = digits[2:]
	}
	value, _ := strconv.ParseInt(digits, base, 64)
	return p.ints.New(Int{tok.Span, value})
}
