"""What a course calls its classes: H0 and H1, y = 0 and y = 1, ω1 and ω2, or their names."""

import re
from dataclasses import dataclass, replace

from symdecide.errors import InputError, quoted
from symdecide.formula.conditions import compare
from symdecide.formula.displays import Applied, Bold, Hypothesis, Text
from symdecide.formula.names import Name, split_name
from symdecide.formula.tree import Formula, Named, Symbol, whole
from symdecide.notation.words import Words

SCHEMES = ("H", "y", "omega", "names")
# The letters that a derivation numbers by a class or an action, and by a pair of them.
_NUMBERED = {Symbol: ("a", "g", "m", "R", "lambda", "nu", "pi"), Bold: ("mu", "Sigma")}
_PAIRED = ("q", "t")


def scheme_named(word: object) -> str:
    for scheme in SCHEMES:
        if str(word).lower().replace("ω", "omega") == scheme.lower():
            return scheme
    raise InputError(f"labels must be H, y, omega or names, not {quoted(word)}")


@dataclass(frozen=True)
class Labels:
    scheme: str = "H"
    names: tuple[str, ...] = ()  # of the hypotheses
    classes: int = 0
    actions: int = 0
    reserved: frozenset[str] = frozenset()  # the problem's own symbols, which never change

    def formula(self, node: Formula, letter: str = "y") -> Formula:
        match node:
            case Hypothesis(index) if self.scheme == "y":
                return compare(Symbol(letter), "=", whole(index))
            case Hypothesis(index) if self.scheme == "omega":
                return Symbol(f"omega{index + 1}")
            case Hypothesis(index) if self.scheme == "names":
                return Words(self.names[index]) if index < len(self.names) else node
            case Symbol("H_i" | "H_j" | "H_k" as name) if self.scheme != "H":  # any class
                if self.scheme == "y":
                    return compare(Symbol(letter), "=", Symbol(name[-1]))
                return Symbol(name.replace("H", "omega") if self.scheme == "omega" else name)
            case Symbol() | Bold() if self.scheme == "omega":
                return self._counted_from_one(node)
            case Named(label):
                return replace(node, label=self.formula(label))
            case Applied(head, arguments, given):
                # In P(H1 | H0) and in the risk R(H1), the first class is the one that is decided.
                is_decided = head == Symbol("R") or any(isinstance(g, Hypothesis) for g in given)
                first = (self.formula(a, "yhat" if is_decided else "y") for a in arguments)
                return Applied(self.formula(head), tuple(first), tuple(map(self.formula, given)))
        return node.map(self.formula)

    def _counted_from_one(self, node: Symbol | Bold) -> Formula:
        """A symbol counted from 1: ω1 has mean μ1 and discriminant g1, and meets ω2 at t12."""
        base, accent, subscript = split_name(node.name)
        pair = re.fullmatch(r"(\d)(\d)|(\d+)v(\d+)", subscript) if base in _PAIRED else None
        if pair and (base == "q" or self.classes > 2):
            numbers = [int(number) for number in pair.groups() if number]
        elif base in _NUMBERED[type(node)] and subscript.isdecimal():
            numbers = [int(subscript)]
        else:
            return node
        is_scalar = isinstance(node, Symbol)
        if max(numbers) >= self.actions or (is_scalar and node.name in self.reserved):
            return node
        subscript = ("" if max(numbers) < 9 else "v").join(str(n + 1) for n in numbers)
        is_taken = is_scalar and str(Name(base, accent, subscript)) in self.reserved
        return type(node)(str(Name(base, "tilde" if is_taken else accent, subscript)))

    @property
    def counted_from_zero(self) -> list[Formula]:
        """The problem's own symbols, such as mu0 beside mu1, that number the classes otherwise."""
        names = map(split_name, sorted(self.reserved) if self.scheme == "omega" else ())
        twins = {n: n._replace(subscript=n.subscript.replace("0", "1")) for n in names}
        return [
            Symbol(str(n)) for n, twin in twins.items() if twin != n and str(twin) in self.reserved
        ]

    def text(self, words: Text) -> Text:
        """A sentence relabelled, so that "H1 (sea bass)" does not become "sea bass (sea bass)"."""
        parts, shown = list(words), list[str | Formula]()
        while parts:
            part = parts.pop(0)
            part = part if isinstance(part, str) else self.formula(part)
            if isinstance(part, Words):
                part = part.text
                if parts[:2] == [" (", part] and len(parts) > 2 and str(parts[2]).startswith(")"):
                    parts[:3] = [str(parts[2])[1:]]
            shown.append(part)
        return tuple(part for part in shown if part != "")
