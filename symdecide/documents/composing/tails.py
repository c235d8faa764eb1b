"""Writing the normal tail as erfc or Phi in place of Q."""

from collections.abc import Callable

from symdecide.derivation.blocks import Block, Chain
from symdecide.derivation.claims import Equality
from symdecide.derivation.verifier import verify
from symdecide.errors import InputError, quoted
from symdecide.formula.displays import Rounded
from symdecide.formula.tidy import tidy
from symdecide.formula.traversal import Held, mapped
from symdecide.formula.tree import HALF, TWO, Call, Formula, Product, Quotient, call, sqrt

_ROOT_TWO = sqrt(TWO)
_FORMS: dict[str, dict[str, Callable[[Formula], Formula]]] = {
    "q": {},
    "erfc": {
        "Q": lambda z: HALF * call("erfc", tidy(z / _ROOT_TWO)),
        "Qinv": lambda p: _ROOT_TWO * call("erfcinv", tidy(2 * p)),
    },
    "phi": {"Q": lambda z: call("Phi", _negated(z)), "Qinv": lambda p: call("Phiinv", tidy(1 - p))},
}


def _negated(z: Formula) -> Formula:
    if isinstance(z, Rounded):
        return Rounded(-z.exact, -z.figures, z.exponent)
    return tidy(tidy(-z.top) / z.bottom if isinstance(z, Quotient) else -z)


def tail_named(word: object) -> str:
    if str(word).lower() not in _FORMS:
        raise InputError(f"tail must be Q, erfc or Phi, not {quoted(word)}")
    return str(word).lower()


def in_tail(holder: Held, tail: str) -> Held:
    """The formulas in `holder`, in the chosen function."""
    forms = _FORMS[tail_named(tail)]

    def rewritten(formula: Formula) -> Formula:
        changed = formula.map(rewritten)
        if isinstance(changed, Call) and changed.name in forms:
            return forms[changed.name](changed.arguments[0])
        return tidy(changed) if isinstance(changed, Product) and changed != formula else changed

    return mapped(holder, rewritten) if forms else holder


def with_tail(blocks: tuple[Block, ...], tail: str) -> tuple[Block, ...]:
    """The blocks in the chosen function. Each step that this changes is verified again."""
    rewritten = in_tail(blocks, tail)
    for old, new in zip(blocks, rewritten, strict=True):
        if isinstance(old, Chain) and isinstance(new, Chain) and old is not new:
            for before, after in zip(old.steps, new.steps, strict=True):
                if isinstance(before.claim, Equality) and before.claim.after != after.link.after:
                    verify(Equality(before.claim.after, after.link.after), before.facts)
    return rewritten
