"""What a topic is: a derivation in symbols, and an example whose numbers can be changed."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

from symdecide.derivation.blocks import listed
from symdecide.errors import InputError, quoted, suggestion
from symdecide.formula.conditions import compare
from symdecide.formula.displays import Text
from symdecide.formula.tidy import amount_of, number
from symdecide.formula.tree import Formula, Symbol
from symdecide.notation import as_plain
from symdecide.problems.entries import read_values
from symdecide.reading import reading
from symdecide.topics.calculus import TopicNotes, Values

MOST_DENOMINATOR = 10**9


class TopicOption(NamedTuple):
    """A number of the example, with the least and the most that it may be."""

    default: str
    least: str
    most: str
    is_whole: bool = False


class Topic(NamedTuple):
    title: str
    settings: dict[Symbol, TopicOption]
    write: Callable[[TopicNotes, Values], None]

    def values(self, given: Any) -> dict[Symbol, Formula]:
        values = {s: number(Fraction(v.default), True) for s, v in self.settings.items()}
        with reading("values"):
            for symbol, value in read_values(given or {}).items():
                values[symbol] = self._checked(symbol, value)
        return values

    def _checked(self, symbol: Symbol, value: Formula) -> Formula:
        if symbol not in self.settings:
            hint = suggestion(symbol.name, [known.name for known in self.settings])
            raise InputError(f"this topic has no number {quoted(symbol.name)}. {hint}")
        _, least, most, is_whole = self.settings[symbol]
        amount = amount_of(value)
        if (
            amount is None
            or not Fraction(least) <= amount <= Fraction(most)
            or amount.denominator > (1 if is_whole else MOST_DENOMINATOR)
        ):
            kind = "a whole number" if is_whole else "a decimal of up to nine places"
            raise InputError(
                f"{symbol.name} must be {kind} from {least} to {most}, "
                f"not {quoted(as_plain(value))}"
            )
        return value


def givens(values: Values) -> Text:
    """a = 1, b = 2 and c = 3"""
    return listed([compare(symbol, "=", value) for symbol, value in values.items()])
