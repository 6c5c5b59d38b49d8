"""A recursive-descent parser with Python's precedence, and `^` as another way to write `**`."""

import math
from collections.abc import Callable, Mapping

from app.domain.errors import invalid, not_among, shown
from app.domain.expressions import operands
from app.domain.expressions.operands import Mismatch, Operand, as_condition, as_term
from app.domain.expressions.tokens import Token, error_at, tokenize
from app.domain.expressions.tree import AllOf, AnyOf, Call, Condition, Number, Term, negated

MAX_LENGTH = 10_000
MAX_DEPTH = 32
MAX_SIZE = 10_000  # nodes, with formulas written out

UNARY_FUNCTIONS = ("abs", "sqrt", "exp", "log")
FUNCTIONS = (*UNARY_FUNCTIONS, "min", "max", "nonzero")
CONSTANTS = {"true": 1.0, "True": 1.0, "false": 0.0, "False": 0.0}

Symbols = Mapping[str, Operand]


def parse_condition(source: str, symbols: Symbols) -> Condition:
    return _parse(source, symbols, as_condition)


def parse_term(source: str, symbols: Symbols) -> Term:
    return _parse(source, symbols, as_term)


def _parse[Tree: Term | Condition](
    source: str, symbols: Symbols, finish: Callable[[Operand], Tree]
) -> Tree:
    if len(source) > MAX_LENGTH:
        raise invalid(f"an expression has at most {MAX_LENGTH} characters, not {len(source)}")
    parser = _Parser(tokenize(source), symbols)
    try:
        operand = parser.disjunction()
        if parser.advance().kind != "end":
            raise parser.unexpected("an operator")
        tree = finish(operand)
        if tree.size > MAX_SIZE:
            raise Mismatch(f"with its formulas written out, this has over {MAX_SIZE} terms")
    except Mismatch as mismatch:
        raise error_at(source, parser.last.start, str(mismatch)) from None
    return tree


class _Parser:
    def __init__(self, tokens: list[Token], symbols: Symbols) -> None:
        self.ahead = tokens[::-1]
        self.last = tokens[0]
        self.symbols = symbols
        self.nesting = 0

    def advance(self) -> Token:
        self.last = self.ahead.pop()
        return self.last

    def accept(self, *symbols: str) -> str | None:
        token = self.ahead[-1]
        return self.advance().text if token.kind == "symbol" and token.text in symbols else None

    def expect(self, *symbols: str) -> str:
        if found := self.accept(*symbols):
            return found
        self.advance()
        raise self.unexpected(" or ".join(map(shown, symbols)))

    def unexpected(self, wanted: str) -> Mismatch:
        found = "the end" if self.last.kind == "end" else shown(self.last.text)
        return Mismatch(f"expected {wanted}, found {found}")

    def nested(self, rule: Callable[[], Operand]) -> Operand:
        self.nesting += 1
        _check_depth(self.nesting)
        operand = rule()
        self.nesting -= 1
        return operand

    def separated(self, separator: str, rule: Callable[[], Operand]) -> list[Operand]:
        items = [rule()]
        while self.accept(separator):
            items.append(rule())
        return items

    def disjunction(self) -> Operand:
        return operands.joined(AnyOf, self.separated("or", self.conjunction))

    def conjunction(self) -> Operand:
        return operands.joined(AllOf, self.separated("and", self.negation))

    def negation(self) -> Operand:
        if self.accept("not"):
            return negated(as_condition(self.nested(self.negation)))
        return self.comparison()

    def comparison(self) -> Operand:
        left = self.sum()
        if word := self.accept("in", "not"):
            if word == "not":
                self.expect("in")
            closing = {"(": ")", "[": "]"}[self.expect("(", "[")]
            return _bounded(operands.membership(left, self.items(closing), wanted=word == "in"))
        links: list[Operand] = []
        while symbol := self.accept("<=", ">=", "<", ">", "==", "!="):
            right = self.sum()
            links.append(_bounded(operands.compare(symbol, left, right)))
            left = right
        return operands.joined(AllOf, links) if links else left

    def sum(self) -> Operand:
        # One flat node, so that a mixture of a hundred parts is not a hundred levels deep.
        terms = [self.product()]
        while symbol := self.accept("+", "-"):
            term = self.product()
            terms.append(term if symbol == "+" else _call("negate", term))
        return terms[0] if len(terms) == 1 else _call("+", *terms)

    def product(self) -> Operand:
        left = self.signed()
        while symbol := self.accept("*", "/"):
            left = _call(symbol, left, self.signed())
        return left

    def signed(self) -> Operand:
        if symbol := self.accept("-", "+"):
            return _call("negate" if symbol == "-" else "+", self.nested(self.signed))
        base = self.atom()
        return _call("**", base, self.nested(self.signed)) if self.accept("**", "^") else base

    def atom(self) -> Operand:
        if self.accept("("):
            inner = self.nested(self.disjunction)
            self.expect(")")
            return inner
        token = self.advance()
        match token.kind:
            case "number" if math.isfinite(float(token.text)):
                return Number(float(token.text))
            case "text":
                return token.text
            case "word" if token.text not in self.symbols and token.text in CONSTANTS:
                return Number(CONSTANTS[token.text])
            case "word" if token.text in FUNCTIONS and self.accept("("):
                return self.function(token.text)
            case "word" if self.ahead[-1][:2] == ("symbol", "("):
                raise Mismatch(not_among(token.text, "a function", FUNCTIONS))
            case "word" | "name":
                return self.symbol(token.text)
        raise self.unexpected("a finite number, a name or a quoted value")

    def symbol(self, name: str) -> Operand:
        if name not in self.symbols:
            message = not_among(name, "a name that can be used here", self.symbols)
            raise Mismatch(f"{message} (odd names go in backticks, and values in quotes)")
        return self.symbols[name]

    def function(self, name: str) -> Term:
        arguments = self.items(")")
        if name in UNARY_FUNCTIONS and len(arguments) > 1:
            raise Mismatch(f"{name} takes one argument, not {len(arguments)}")
        return _call(name, *arguments)

    def items(self, closing: str) -> list[Operand]:
        items = self.separated(",", lambda: self.nested(self.disjunction))
        self.expect(closing)
        return items


def _call(function: str, *arguments: Operand) -> Term:
    return _bounded(Call(function, tuple(map(as_term, arguments))))


def _bounded[Tree: Term | Condition](tree: Tree) -> Tree:
    _check_depth(tree.depth)
    return tree


def _check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise Mismatch(f"an expression nests at most {MAX_DEPTH} levels deep")
