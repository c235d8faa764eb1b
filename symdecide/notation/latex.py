"""LaTeX mathematics, for amsmath, MathJax and KaTeX alike."""

from typing import ClassVar

from symdecide.formula.displays import Applied, Array, Integral, SampleSum
from symdecide.formula.names import GREEK, Name
from symdecide.formula.tree import HALF, ZERO, Call, Formula, Named, Number, Quotient, Symbol
from symdecide.notation.printer import Binding, Printer, is_word

_FUNCTIONS = {
    "ln": r"\ln",
    "exp": r"\exp",
    "log10": r"\log_{10}",
    "log2": r"\log_{2}",
    "atan": r"\arctan",
    "det": r"\det",
    "QF": "Q_F",
    "Q": "Q",
    "Qinv": "Q^{-1}",
    "Phi": r"\Phi",
    "Phiinv": r"\Phi^{-1}",
    "erfcinv": r"\operatorname{erfc}^{-1}",
    "erfinv": r"\operatorname{erf}^{-1}",
    "Qchi2": "Q",
    "Fchi2": "F",
    "Qchi2inv": "Q^{-1}",
    "Fchi2inv": "F^{-1}",
    "chi2pdf": "f",
}


def _is_tall(node: Formula) -> bool:
    tall = Array | Quotient | Integral | SampleSum
    return any(isinstance(part, tall) for part in node.walk(into_names=False))


def _letters(word: str) -> str:
    if word in GREEK:
        return "o" if word == "omicron" else "\\" + word
    word = word.replace("_", r"\_")
    return word if len(word) == 1 or word.isdigit() else rf"\mathrm{{{word}}}"


class Latex(Printer):
    stacks_fractions = True
    signs: ClassVar[dict[str, str]] = {
        **{sign: sign for sign in ("+", "-", "<", ">", "=", "e")},
        "<=": r"\le",
        ">=": r"\ge",
        "!=": r"\ne",
        "~": r"\sim",
        "~=": r"\approx",
        "<=>": r"\iff",
        "pi": r"\pi",
        "inf": r"\infty",
        "transposed": r"^{\top}",
        "and": r" \quad\text{and}\quad ",
        "or": r" \quad\text{or}\quad ",
    }

    def bracketed(self, node: Formula) -> str:
        return self._fenced(self(node), _is_tall(node))

    @staticmethod
    def _fenced(text: str, tall: bool, tight: bool = False) -> str:
        if not tall:
            return f"({text})"
        return (r"\!" if tight else "") + rf"\left({text}\right)"

    def symbol(self, name: Name) -> str:
        text = _letters(name.base)
        if name.accent in ("bar", "hat", "tilde"):
            text = rf"\{name.accent}{{{text}}}"
        if name.subscript:
            text += f"_{{{_letters(name.subscript)}}}"
        return text + {"prime": "'", "star": "^{*}"}.get(name.accent, "")

    def scientific(self, digits: str, exponent: str) -> str:
        return ("" if digits == "1" else rf"{digits} \times ") + f"10^{{{exponent}}}"

    def factor(self, node: Formula, least: Binding) -> str:
        return r"\tfrac{1}{2}" if node == HALF else super().factor(node, least)

    def times(self, left: Formula, right: Formula) -> str:
        after_logarithm = isinstance(left, Call) and left.name == "ln"
        mixed_number = isinstance(left, Number) and isinstance(right, Quotient)
        if self.starts_with_digit(right) or after_logarithm or mixed_number:
            return r" \cdot "
        is_function = isinstance(right, Call) and right.name not in ("ln", "exp", "sqrt", "abs")
        is_applied = isinstance(right, Named) and isinstance(right.label, Applied)
        after_root = isinstance(left, Call) and left.name == "sqrt"
        is_spaced = is_function or is_applied or after_root or is_word(left) or is_word(right)
        return r"\, " if is_spaced else " "

    def quotient(self, top: Formula, bottom: Formula) -> str:
        return rf"\frac{{{self(top)}}}{{{self(bottom)}}}"

    def power(self, base: Formula, exponent: Formula) -> str:
        text = self.operand(base, Binding.ATOM)
        if text.endswith(("'", "^{*}")):
            text = f"{{{text}}}"
        return f"{text}^{{{self._small(exponent)}}}"

    def _small(self, node: Formula) -> str:
        """A fraction with a slash, where a stacked one would be too small to read."""
        if isinstance(node, Quotient):
            top = self.operand(node.top, Binding.PRODUCT)
            return f"{top}/{self.operand(node.bottom, Binding.POWER)}"
        return self(node)

    def call(self, node: Call) -> str:
        first, *rest = node.arguments
        head = _FUNCTIONS.get(node.name, rf"\operatorname{{{node.name}}}")
        if node.name == "sqrt":
            return rf"\sqrt{{{self(first)}}}"
        if node.name == "abs":
            return rf"\left\lvert {self(first)} \right\rvert"
        if node.name == "ln" and self.binding(first) >= Binding.POWER:
            if isinstance(first, Quotient | Symbol | Number | Named):
                return f"{head} {self(first)}"
        if "chi2" in node.name:
            shift = "" if rest[1] == ZERO else f"({self._small(rest[1])})"
            head, rest = rf"{head}_{{\chi^2_{{{self(rest[0])}}}{shift}}}", []
        inside = ", ".join(map(self, (first, *rest)))
        return head + self._fenced(inside, any(map(_is_tall, (first, *rest))), tight=True)

    def applied(self, node: Applied) -> str:
        head = r"\mathcal{N}" if node.head == Symbol("N") else self(node.head)
        lists = [", ".join(map(self, part)) for part in (node.arguments, node.given) if part]
        return head + self._fenced(r" \mid ".join(lists), _is_tall(node), tight=True)

    def bold(self, name: Name) -> str:
        letter = _letters(name.base)
        command = r"\boldsymbol" if name.base in GREEK else r"\mathbf"
        return self.symbol(name).replace(letter, f"{command}{{{letter}}}", 1)

    def array(self, node: Array) -> str:
        rows = r" \\ ".join(" & ".join(map(self._small, row)) for row in node.rows)
        return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}"

    def integral(self, node: Integral) -> str:
        limits = f"_{{{self._small(node.low)}}}^{{{self._small(node.high)}}}"
        density = self.operand(node.density, Binding.PRODUCT)
        return rf"\int{limits} {density}\, d{self(node.variable)}"

    def sample_sum(self, node: SampleSum) -> str:
        return rf"\sum_{{i=1}}^{{{self(node.count)}}} {self.operand(node.body, Binding.PRODUCT)}"
