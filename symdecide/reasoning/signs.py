"""Proving which signs an expression can have, given the signs of some others."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from itertools import combinations_with_replacement

import sympy as sp

from symdecide.analysis.intervals import Enclosure, ImpreciseError, as_fraction, ends, numeric_sign
from symdecide.analysis.special import Precise, Qinv, Root
from symdecide.errors import SymdecideError
from symdecide.formula.functions import FUNCTIONS
from symdecide.reasoning.algebra import Algebra
from symdecide.reasoning.combinations import combination
from symdecide.reasoning.polynomials import (
    Polynomial,
    Ratio,
    TooLargeError,
    common_divisor,
    multiplied,
)

Signs = frozenset[int]
Known = tuple[Polynomial, Signs]
ANY, POSITIVE, NOT_NEGATIVE = frozenset((-1, 0, 1)), frozenset((1,)), frozenset((0, 1))
NOT_ZERO = frozenset((-1, 1))
MOST_PARTS = 150
MOST_DEPTH = 24
_ALWAYS_POSITIVE = {function.value for function in FUNCTIONS.values() if function.is_positive}


def times(a: Signs, b: Signs) -> Signs:
    return frozenset(s * t for s in a for t in b)


def _plus(a: Signs, b: Signs) -> Signs:
    return ANY if -1 in times(a, b) else frozenset(s or t for s in a for t in b)


def _power(base: Signs, exponent: int) -> Signs:
    return frozenset(s ** (2 + exponent % 2) for s in base if s or exponent > 0) or ANY


def _is_settled(signs: Signs) -> bool:
    return len(signs) == 1


class SignProver:
    """`signs` never leaves out a sign that the expression has somewhere within the margins."""

    def __init__(
        self,
        margins: Sequence[tuple[sp.Expr, Signs]],
        seen: Callable[[sp.Expr], Signs] = lambda _: frozenset(),
    ) -> None:
        self._seen = seen  # signs met at sample points: no proof that excludes one is tried
        self.algebra = Algebra(self.sign)
        # Plain polynomials come first: splitting a logarithm in a later one draws on them.
        self._waiting = sorted(margins, key=lambda m: m[0].has(sp.Function), reverse=True)
        self._stated: dict[sp.Expr, Signs] = {}
        for margin, signs in margins:
            for side in (1, -1):
                known = self._stated.get(side * margin, ANY)
                self._stated[side * margin] = known & times(signs, frozenset((side,)))
        self._polynomials: list[Known] = []
        self._found: dict[sp.Expr, Signs] = {}
        self.settled: dict[sp.Expr, Signs] = {}  # these stay true when margins are added
        self._depth = 0
        self._is_absorbing = False

    def sign(self, expression: sp.Expr) -> int | None:
        signs = self.signs(expression)
        return min(signs) if _is_settled(signs) else None

    def stated(self, expression: sp.Expr) -> Signs:
        """The signs that a margin of exactly this form allows."""
        return self._stated.get(expression, ANY)

    def signs(self, expression: sp.Expr) -> Signs:
        if not expression.free_symbols:
            return frozenset((self._numeric(expression),))
        stated = self.stated(expression)
        if _is_settled(stated) or (len(stated - {0}) == 1 and expression.has(sp.Function)):
            return stated
        if expression in self.settled:
            return self.settled[expression]
        if self._seen(expression) >= NOT_ZERO:
            return stated
        self._absorb()
        if expression not in self._found:
            if self._depth > MOST_DEPTH:
                return stated
            self._found[expression] = stated  # a question that leads back to itself gains nothing
            self._depth += 1
            try:
                self._found[expression] = stated & self._derived(expression)
            finally:
                self._depth -= 1
            if _is_settled(self._found[expression]):
                self.settled[expression] = self._found[expression]
        return self._found[expression]

    def _numeric(self, number: sp.Expr) -> int:
        sign = numeric_sign(number, most_bits=256)
        if sign is None:
            sign = 0 if self.algebra.is_zero(number) else numeric_sign(number)
        if sign is None:
            raise ImpreciseError(
                "two quantities in this problem agree to thousands of digits, but cannot be proved "
                "equal. Write equal numbers in the same form."
            )
        return sign

    def _absorb(self) -> None:
        """Bring the margins to polynomials, once."""
        if self._is_absorbing or not self._waiting:
            return
        self._is_absorbing = True
        while self._waiting:
            margin, signs = self._waiting.pop()
            try:
                ratio = self.algebra.ratio(margin)
                cleared, multiplier = self._cleared(ratio)
            except (TooLargeError, ZeroDivisionError):
                continue
            finally:
                self._found.clear()
            self._polynomials.append((cleared, times(signs, multiplier)))
        self._is_absorbing = False

    def _cleared(self, ratio: Ratio) -> tuple[Polynomial, Signs]:
        """The ratio times whatever clears its denominators, and the sign of that multiplier."""
        lowest: dict[int, int] = {}
        for monomial in ratio.top:
            lowest |= {a: n for a, n in monomial if n < lowest.get(a, 0)}
        below = [(Ratio.atom(atom), n) for atom, n in lowest.items()]
        below += [(Ratio(dict(f), {}), n) for f, n in ratio.factors.items() if n < 0]
        multiplier = POSITIVE
        for piece, exponent in below:
            sign = self.sign(self.algebra.expression(piece.top)) if exponent % 2 else 1
            ratio = ratio.times(piece.power(-exponent + (sign is None)))
            multiplier = times(multiplier, frozenset((sign or 1,)))
        return ratio.expanded(), multiplier

    def _derived(self, expression: sp.Expr) -> Signs:
        signs = self._by_structure(expression)
        if _is_settled(signs) or not (
            expression.is_Add or expression.is_Symbol or signs >= NOT_ZERO
        ):
            return signs
        try:
            ratio = self.algebra.ratio(expression)
            if not ratio.top:
                return frozenset((0,))
            cleared, multiplier = self._cleared(ratio)
            sides = times(self._seen(expression) & NOT_ZERO or NOT_ZERO, multiplier)
            for reach in (self._known_within, self._known_about):
                if not _is_settled(signs):
                    signs &= times(self._by_combination(cleared, reach(cleared), sides), multiplier)
            for method in (self._by_logarithms, self._by_factors):
                if not _is_settled(signs):
                    signs &= times(method(cleared), multiplier)
        except (TooLargeError, ZeroDivisionError):
            pass
        return signs

    def _by_structure(self, expression: sp.Expr) -> Signs:
        function, arguments = expression.func, expression.args
        if expression.is_Symbol:
            return POSITIVE if expression.is_positive else ANY
        if expression.is_Add and frozenset().union(*map(self._seen, arguments)) >= NOT_ZERO:
            return ANY
        if expression.is_Add or expression.is_Mul:
            return reduce(_plus if expression.is_Add else times, map(self.signs, arguments))
        if expression.is_Pow and expression.exp.is_Integer:
            return _power(self.signs(expression.base), expression.exp.p)
        if expression.is_Pow or function is sp.Abs:
            return _power(self.signs(arguments[0]), 2)
        if function is Precise:
            return self.signs(arguments[0])
        if function is sp.log:
            return self.signs(arguments[0] - 1)
        if function is Qinv:
            return self.signs(sp.S.Half - arguments[0])
        if function is Root:
            return POSITIVE if arguments[1] == 0 else ANY
        return POSITIVE if function in _ALWAYS_POSITIVE else ANY

    def _by_logarithms(self, polynomial: Polynomial) -> Signs:
        """k ln a - m ln b has the sign of a^k - b^m."""
        atoms = self.algebra.atoms
        is_logarithm = [
            len(m) == 1 and m[0][1] == 1 and atoms[m[0][0]].func is sp.log for m in polynomial
        ]
        if not all(is_logarithm):
            return ANY
        unit = common_divisor(list(polynomial.values()))
        sides = [sp.S.One, sp.S.One]
        for ((atom, _),), coefficient in polynomial.items():
            if abs(coefficient / unit) > 12:
                return ANY
            sides[coefficient < 0] *= atoms[atom].args[0] ** int(abs(coefficient / unit))
        return self.signs(sides[0] - sides[1])

    def _by_factors(self, polynomial: Polynomial) -> Signs:
        """The product of the signs of its factors."""
        if len(polynomial) > 16 or max(sum(n for _, n in m) for m in polynomial) not in range(2, 9):
            return ANY
        atoms = sorted({atom for monomial in polynomial for atom, _ in monomial})
        ring = sp.ring(sp.symbols(f"a:{len(atoms)}"), sp.QQ)[0]
        exponents = {tuple(dict(m).get(a, 0) for a in atoms): c for m, c in polynomial.items()}
        content, factors = ring(
            {m: sp.QQ(*c.as_integer_ratio()) for m, c in exponents.items()}
        ).factor_list()
        if len(factors) == 1 and factors[0][1] == 1:
            return ANY
        signs = frozenset((1 if content > 0 else -1,))
        for factor, exponent in factors:
            value = factor.as_expr(*(self.algebra.atoms[atom] for atom in atoms))
            signs = times(signs, _power(self.signs(value), exponent))
        return signs

    def _by_combination(self, target: Polynomial, known: list[Known], sides: Signs) -> Signs:
        """Write the target as a sum of known positive things and of their products in pairs."""
        signs = ANY
        for polynomial, allowed in known:
            if polynomial.keys() == target.keys():
                quotients = {target[m] / polynomial[m] for m in target}
                if len(quotients) == 1:
                    signs &= times(allowed, frozenset((1 if min(quotients) > 0 else -1,)))
        if _is_settled(signs):
            return signs
        parts: list[tuple[Polynomial, bool]] = [({(): Fraction(1)}, True)]
        for polynomial, allowed in known:
            for side in (1, -1):
                if -side not in allowed:
                    parts.append(({m: side * c for m, c in polynomial.items()}, 0 not in allowed))
        if any(
            sum(n for _, n in monomial) > 1 for p, _ in [(target, True), *parts] for monomial in p
        ):
            pairs = list(combinations_with_replacement(parts[1:], 2))[:MOST_PARTS]
            parts += [(multiplied(a, b), s and t) for (a, s), (b, t) in pairs]
            squares = (m for m in target if m and all(n % 2 == 0 for _, n in m))
            parts += [({monomial: Fraction(1)}, False) for monomial in squares]
        for side in sides:
            used = combination({m: side * c for m, c in target.items()}, [p for p, _ in parts])
            if used is not None:
                return signs & frozenset((side,) if any(parts[i][1] for i in used) else (0, side))
        return signs

    def _known_within(self, target: Polynomial) -> list[Known]:
        """The known polynomials in the target's own atoms. They are few, and usually enough."""
        atoms = {atom for monomial in target for atom, _ in monomial}
        own = [k for k in self._polynomials if all(a in atoms for m in k[0] for a, _ in m)]
        return own + [bound for atom in sorted(atoms) for bound in self._bounds(atom)]

    def _known_about(self, target: Polynomial) -> list[Known]:
        """The known polynomials that are linked to the target by shared atoms."""
        atoms = {atom for monomial in target for atom, _ in monomial}
        linked: list[Known] = []
        while fresh := [
            known
            for known in self._polynomials
            if known not in linked and any(a in atoms for m in known[0] for a, _ in m)
        ]:
            linked += fresh
            atoms |= {a for polynomial, _ in fresh for m in polynomial for a, _ in m}
        return linked + [bound for atom in sorted(atoms) for bound in self._bounds(atom)]

    def _bounds(self, atom: int) -> list[Known]:
        """What an atom's own form says: its sign, its side of 1 or, for a number, its digits."""
        value, alone = self.algebra.atoms[atom], Ratio.atom(atom).top
        if value.free_symbols:
            signs = self._by_structure(value)
            known = [] if signs == ANY else [(alone, signs)]
            if value.func is sp.exp and (side := self.signs(value.args[0])) != ANY:
                known.append(({**alone, (): Fraction(-1)}, side))
            return known
        try:
            low, high = ends(Enclosure({}, 64)(value))
        except SymdecideError:
            return []
        if not 1e-300 < abs(low) < 1e300:
            return []
        limits = ((low, NOT_NEGATIVE), (high, frozenset((-1, 0))))
        return [({**alone, (): -as_fraction(end)}, signs) for end, signs in limits]
