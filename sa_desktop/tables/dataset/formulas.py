"""Arithmetic on columns and histories, as typed. The text is parsed here, and never run as code."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from functools import reduce
from typing import Literal, NamedTuple

import numpy as np

from sa_desktop.core.arrays import Floats
from sa_desktop.core.notices import Refusal
from sa_desktop.tables.wording import listed, quoted

MOST_CHARACTERS, MOST_NESTED = 20_000, 50
_OPERATORS = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power}
_OF_ONE = {"abs": np.abs, "sqrt": np.sqrt, "exp": np.exp, "ln": np.log, "log10": np.log10}
_OF_SEVERAL = {"min": np.minimum, "max": np.maximum, "sum": np.add}
FUNCTIONS = (*_OF_ONE, *_OF_SEVERAL)
_NEGATION = "negation"
_KEEPING_THE_UNIT = ("+", "-", _NEGATION, "abs", *_OF_SEVERAL)
_SPELLINGS = {"**": "^", "×": "*", "·": "*", "÷": "/", "−": "-", "–": "-", ";": ","}
_SIGN = re.compile("|".join(map(re.escape, [*_SPELLINGS, *_OPERATORS, *"(),"])))
_NUMBER = re.compile(r"([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?(?![\w.])")
_QUOTED = re.compile(r'"((?:[^"]|"")*)"|“([^”]*)”')
_CALL = re.compile(rf"({'|'.join(FUNCTIONS)})(?=\s*\()", re.IGNORECASE | re.ASCII)
_WORD = re.compile(r"[\w.]+(\[[^]]*\])?|.", re.DOTALL)


class Token(NamedTuple):
    kind: Literal["number", "name", "function", "sign", "end"]
    value: str
    start: int
    end: int


class Mistake(Refusal):
    """What is wrong with the characters of a formula from `start` to `end`."""

    def __init__(self, start: int, end: int, text: str, remedy: str = "") -> None:
        super().__init__("bad-formula", f"At character {start + 1} of the formula: {text}", remedy)
        self.start, self.end = start, end


class Formula:
    """`names` gives the column that each name or label stands for."""

    def __init__(self, text: str, names: Mapping[str, str]) -> None:
        if len(text) > MOST_CHARACTERS:
            raise Mistake(MOST_CHARACTERS, len(text), "it is too long.", "Split it into several.")
        self._text, self._tokens = text, list(_tokens(text, names))
        self._steps = _Parser(self._tokens).steps
        self.names = tuple(dict.fromkeys(token.value for token in self._tokens if token.kind == "name"))
        if not self.names:
            raise Mistake(0, len(text), "it names no column, so it would not vary.", "Put a column in it.")

    @property
    def unambiguous(self) -> str:
        """With each column's own name in quotes, so that no later label or column can change its meaning."""
        text = self._text
        for token in reversed(self._tokens):
            if token.kind == "name":
                text = text[: token.start] + in_quotes(token.value) + text[token.end :]
        return text.strip()

    def values(self, of: Callable[[str], Floats]) -> Floats:
        """NaN wherever any step has no finite value, as in a division by zero."""
        stack: list[Floats] = []
        with np.errstate(all="ignore"):
            for token, count in self._steps:
                operands = [stack.pop() for _ in range(count)][::-1]
                if token.kind == "name":
                    result = of(token.value)
                elif token.kind == "number":
                    result = np.array(float(token.value))
                elif token.value in _OF_ONE or token.value == _NEGATION:
                    result = _OF_ONE.get(token.value, np.negative)(operands[0])
                else:
                    result = reduce((_OPERATORS | _OF_SEVERAL)[token.value], operands)
                if token.value == "^" and count:  # NaN^0 and 1^NaN would be 1
                    result = np.where(np.isnan(operands[0]) | np.isnan(operands[1]), np.nan, result)
                stack.append(np.where(np.isfinite(result), result, np.nan))
        return stack[0]

    def unit(self, of: Callable[[str], str]) -> str:
        """That of a sum, a difference or an extreme. A product has none: a factor may be a change of unit."""
        stack: list[str | None] = []  # None where it cannot be told
        for token, count in self._steps:
            operands = [stack.pop() for _ in range(count)][::-1]
            if not count:
                stack.append(of(token.value) if token.kind == "name" else "")
            elif token.value not in _KEEPING_THE_UNIT:
                stack.append(None)
            elif len(units := [unit for unit in dict.fromkeys(operands) if unit]) > 1:
                text = f"the terms have different units, {quoted(units)}."
                raise Mistake(token.start, token.end, text, "Multiply one by the factor that converts it.")
            else:
                stack.append(None if None in operands else "".join(units))
        return stack[0] or ""


def in_quotes(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _tokens(text: str, names: Mapping[str, str]) -> Iterator[Token]:
    lengths = sorted({len(name) for name in names if name}, reverse=True)
    place = text.index("=") + 1 if text.lstrip().startswith("=") else 0
    while place < len(text):
        if text[place].isspace():
            place += 1
        else:
            yield (token := _token(text, place, names, lengths))
            place = token.end
    yield Token("end", "", len(text), len(text))


def _token(text: str, start: int, names: Mapping[str, str], lengths: Sequence[int]) -> Token:
    """A name may hold spaces, brackets and signs: the longest that stands here is taken."""
    if match := _QUOTED.match(text, start):
        name = match[2] or (match[1] or "").replace('""', '"')
        if name not in names:
            raise _unknown(name, start, match.end(), names)
        return Token("name", names[name], start, match.end())
    ends = [
        end
        for length in lengths
        if (end := start + length) <= len(text)
        and text[start:end] in names
        and not re.fullmatch(r"\w[\w.]", text[end - 1 : end + 1])
    ]
    number, call, sign = (pattern.match(text, start) for pattern in (_NUMBER, _CALL, _SIGN))
    if ends and not (call and call.end() == ends[0]):
        name = text[start : ends[0]]
        heads = [*ends[1:], *([number.end()] if number else [])]
        if sign or any(_is_arithmetic(text[head : ends[0]]) for head in heads):
            remedy = (
                f"Write {in_quotes(name)} for that column, or else put quotes or brackets round its parts."
            )
            raise Mistake(
                start, ends[0], f"“{name}” is a column, but can also be read as arithmetic.", remedy
            )
        return Token("name", names[name], start, ends[0])
    if number:
        if re.match(r",[0-9]", text[number.end() : number.end() + 2]):
            remedy = "Write a decimal point, no separator of thousands, and a space after a comma in a list."
            raise Mistake(number.end(), number.end() + 1, "a comma stands between digits.", remedy)
        return Token("number", number[0], start, number.end())
    if call:
        return Token("function", call[0].lower(), start, call.end())
    if sign:
        return Token("sign", _SPELLINGS.get(sign[0], sign[0]), start, sign.end())
    word = _WORD.match(text, start)
    assert word
    if word[0] in '"“':
        raise Mistake(start, word.end(), "this quotation mark is not closed.")
    if text[word.end() :].lstrip().startswith("("):
        remedy = f"The functions are {listed(FUNCTIONS)}."
        raise Mistake(start, word.end(), f"“{word[0]}” is not a function.", remedy)
    raise _unknown(word[0], start, word.end(), names)


def _is_arithmetic(rest: str) -> bool:
    """Whether the rest of a name, after a shorter name or a number, is nothing or starts with an operator."""
    sign = _SIGN.match(rest.lstrip())
    return not rest or bool(sign and _SPELLINGS.get(sign[0], sign[0]) in _OPERATORS)


def _unknown(word: str, start: int, end: int, names: Mapping[str, str]) -> Mistake:
    close = [name for name in names if word and name.casefold().startswith(word.casefold())][:3]
    close = close or get_close_matches(word, names, 3)
    remedy = f"The closest: {quoted(close)}." if close else "Use columns, numbers, brackets and + - * / ^."
    return Mistake(start, end, f"there is no column “{word}”.", remedy)


class _Parser:
    """Recursive descent. `steps` has the tokens in postfix order, each with its number of operands."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.steps: list[tuple[Token, int]] = []
        self._left = list(reversed(tokens))
        self._sum(0)
        if (rest := self._left[-1]).kind != "end":
            raise self._unexpected(rest)

    def _take(self, *signs: str) -> Token | None:
        token = self._left[-1]
        return self._left.pop() if token.kind == "sign" and token.value in signs else None

    def _sum(self, depth: int) -> None:
        self._product(depth)
        while sign := self._take("+", "-"):
            self._product(depth)
            self.steps.append((sign, 2))

    def _product(self, depth: int) -> None:
        self._power(depth)
        while sign := self._take("*", "/"):
            self._power(depth)
            self.steps.append((sign, 2))

    def _power(self, depth: int) -> None:
        if depth > MOST_NESTED:
            raise Mistake(*self._left[-1][2:], "it is nested too deeply.", "Split it into several.")
        if sign := self._take("+", "-"):
            self._power(depth + 1)
            self.steps += [(sign._replace(value=_NEGATION), 1)] * (sign.value == "-")
            return
        self._operand(depth)
        if sign := self._take("^"):
            self._power(depth + 1)
            self.steps.append((sign, 2))

    def _operand(self, depth: int) -> None:
        if opening := self._take("("):
            self._sum(depth + 1)
            self._close(opening)
            return
        token, count = self._left.pop(), 0
        if token.kind in ("sign", "end"):
            raise Mistake(token.start, token.end, "a column or a number is missing.")
        if token.kind == "function":
            opening = self._left.pop()
            while not count or self._take(","):
                self._sum(depth + 1)
                count += 1
            self._close(opening)
            if (count == 1) != (token.value in _OF_ONE):
                takes = "one value" if count > 1 else "two or more values, with commas between them"
                raise Mistake(token.start, token.end, f"{token.value} takes {takes}.")
        self.steps.append((token, count))

    def _close(self, opening: Token) -> None:
        if self._left[-1].kind == "end":
            raise Mistake(opening.start, opening.end, "this bracket is not closed.")
        if not self._take(")"):
            raise self._unexpected(self._left[-1])

    @staticmethod
    def _unexpected(token: Token) -> Mistake:
        texts = {")": "this bracket was not opened.", ",": "a comma belongs only in min, max or sum."}
        text = texts.get(token.value if token.kind == "sign" else "", "a sign such as + or * is missing.")
        return Mistake(token.start, token.end, text)
