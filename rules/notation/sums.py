"""The sums that scale a power: min(level, 10), 10 + hd/2 + con, or the table "level: 1=10, 7=20"."""

import ast
import operator
import re
from collections.abc import Callable

from rules import limits
from rules.refusal import Refusal

Variables = Callable[[str], int | str]
"""Gives the value of a name, or raises a refusal that says which key of the sheet is missing."""

_LONGEST = 200
_STEP = re.compile(r"\s*([0-9]{1,6})\s*=\s*([+-]?[\w+-]+)\s*")
_OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.floordiv}
_FUNCTIONS = {"min": min, "max": max}


class Sum:
    def __init__(self, text: str) -> None:
        self._text = text
        formula, colon, table = text.partition(":")
        if len(text) > _LONGEST:
            raise self._unreadable()
        try:
            self._tree = ast.parse(formula.strip().lower(), mode="eval").body
        except (SyntaxError, ValueError):
            raise self._unreadable() from None
        self._table = self._read_table(table) if colon else []
        names = sorted((node.col_offset, node.id) for node in ast.walk(self._tree) if isinstance(node, ast.Name))
        self.variables = [name for _, name in names if name not in _FUNCTIONS]  # in the order in which they are read

    def result(self, variables: Variables) -> int | str:
        """A name that stands alone may give a word. A table gives the value of the highest step reached."""
        if isinstance(self._tree, ast.Name) and not self._table:
            return variables(self._tree.id)
        number = self._number(self._tree, variables)
        if abs(number) > limits.NUMBER:
            raise Refusal("value.out-of-range", value=self._text, least=-limits.NUMBER, most=limits.NUMBER)
        if not self._table:
            return number
        reached = [value for step, value in self._table if step <= number]
        return reached[-1] if reached else self._table[0][1]

    def _number(self, node: ast.expr, variables: Variables) -> int:
        match node:
            case ast.Constant(value=int() as number):
                return number
            case ast.Name(id=name):
                value = variables(name)
                if isinstance(value, int):
                    return value
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return -self._number(operand, variables)
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
                first = self._number(left, variables)
                second = self._number(right, variables)
                if second or not isinstance(op, ast.Div):
                    return int(_OPERATORS[type(op)](first, second))
            case ast.Call(func=ast.Name(id=name), args=[_, *_] as arguments, keywords=[]) if name in _FUNCTIONS:
                return _FUNCTIONS[name]([self._number(each, variables) for each in arguments])
        raise self._unreadable()

    def _read_table(self, table: str) -> list[tuple[int, str]]:
        steps = []
        for written in table.split(","):
            match = _STEP.fullmatch(written)
            if match is None:
                raise self._unreadable()
            steps.append((int(match[1]), match[2]))
        return sorted(steps)

    def _unreadable(self) -> Refusal:
        return Refusal("value.not-sum", value=self._text[:60])
