"""Taking the decoration off a pasted answer. Each character keeps its place, for messages."""

import re
from collections.abc import Iterator

from symdecide.formula.names import GREEK
from symdecide.reading.lexer import plain_character

TextSpan = tuple[int, int]

CASE = "¦"  # stands for the & between a case's value and its condition

_LOOK_ALIKES = str.maketrans(
    {
        **dict(zip("хХуеЕорРсСаАНФпΑΕΗΡΧ", "xXyeEopPcCaAHΦnAEHPX", strict=True)),
        **dict(zip("〖〗⟮⟯【】ɑơ✕✖⨯∙ˆ˗‒―➖➕∶٫⋃⋂∊ϵ", "()()[]ασ××××^----+:.∪∩∈ε", strict=True)),
        **dict.fromkeys('▒├┤`“”"\u00ad\u200b\u200c\u200d\u2060\u2061\u2062\ufeff$', " "),
        "¯": "\u0304",
        "ₒ": "₀",
    }
)
_MATHEMATICA = {name.capitalize(): letter for name, letter in GREEK.items() if name.islower()}
_MATHEMATICA |= {"CapitalPhi": "Φ", "Infinity": "∞", "Element": "∈"}
_MATHEMATICA |= {"GreaterEqual": "≥", "LessEqual": "≤", "PlusMinus": "±"}
_ENTITIES = {"lt": "<", "gt": ">", "le": "≤", "ge": "≥", "nbsp": " ", "amp": "&", "minus": "-"}
_COMMANDS = {
    **dict.fromkeys(("approx", "simeq", "cong", "doteq", "approxeq", "sim"), "≈"),
    **dict.fromkeys(("Rightarrow", "implies", "to", "rightarrow", "Longrightarrow"), "⇒"),
    **dict.fromkeys(("Leftrightarrow", "iff", "Longleftrightarrow"), "⇔"),
    **dict.fromkeys(("emptyset", "varnothing"), "∅"),
    **dict.fromkeys(("setminus", "backslash"), "∖"),
    "pm": "±",
    "mp": "∓",
    "cup": "∪",
    "cap": "∩",
    "in": "∈",
    "notin": "∉",
    "colon": ":",
    "mid": "|",
    "lbrace": "{",
    "rbrace": "}",
    "lbrack": "[",
    "rbrack": "]",
    "equiv": "=",
    "gtrless": "≷",
    "lessgtr": "≶",
    "gtreqless": "≷",
    "ell": "l",
    "triangleq": "=",
}
_SPACING = re.compile(
    r"\\\\(?:\[\d+\w\w\])?|\\[,;:! ()\[\]]|\\(?=[{}%])|\\(?:left|right)\."
    r"|\\(?:left|right|middle|[bB]igg?[lrm]?|q?quad|(?:display|text)style|(?:no)?limits|rm"
    r"|nonumber|notag|therefore)(?![A-Za-z])|∴"
    r"|\\(?:begin|end|label|tag|hspace)\*?\{[^{}]*\}|</?(?:p|span|div|b|i|em|strong|br ?/?)>"
    r"|^\s*(?:\[1\](?=\s+[-\d])|>>>?)"  # the prompts of R, MATLAB and Python
    r"|\b(?:(?:np|numpy|math|mpmath|mp|sp|sympy|sd|scipy|stats|st|ss|special|torch)(?:\.|::))+"
    r"(?=[A-Za-z])"
    r"|(?<=[\w)\s])\.(?=[*/^])"  # MATLAB's .* ./ .^
)
_BINOMIAL = re.compile(r"\\begin\{pmatrix\}([^&]*?)\\\\([^&]*?)\\end\{pmatrix\}")
_CASES = re.compile(r"\\(begin|end)\{cases\}|(?:&|\\\\)(?=.*\\end\{cases\})", re.DOTALL)
_WRAPPER = re.compile(
    r"(?<![_^])\\(?:boxed|fbox|mbox|text(?:rm|bf|it|normal)?|math(?:rm|it|bf|sf|cal|op)"
    r"|operatorname\*?|boldsymbol|bm|num|ensuremath)\s*\{"
)


def padded(match: re.Match[str], new: str = "") -> str:
    return new.rjust(len(match[0]))


def blanked(text: str, span: TextSpan) -> str:
    return text[: span[0]] + " " * (span[1] - span[0]) + text[span[1] :]


def cleaned(text: str) -> str:
    """The text in its usual characters, with spaces where its decoration was."""
    text = "".join(map(plain_character, text.translate(_LOOK_ALIKES))).translate(_LOOK_ALIKES)
    for pattern, table in (
        (r"\\\[([A-Za-z]+)\]", _MATHEMATICA),
        (r"&([a-z]+);", _ENTITIES),
        (r"(?<!\\)\\([A-Za-z]+)", _COMMANDS),
    ):
        text = _translated(text, pattern, table)
    text = re.sub(r"\\mathbb\s*(?:\{R\}|R)", lambda m: padded(m, "R"), text)
    text = re.sub(r"(?<=R)( ?)\\(?= ?[(\[])", r"\1∖", text)
    text = re.sub(r"\\[dt]binom", lambda m: padded(m, r"\binom"), text)
    text = re.sub(r"\\(?:c|nice|s)frac", lambda m: padded(m, r"\frac"), text)
    text = re.sub(r"(\d+)\{([,.])\}", lambda m: padded(m, m[1] + m[2]), text)
    text = re.sub(r"~=|=~|[≃≅≐≒]|(?:^|(?<==))\s*~", lambda m: padded(m, "≈"), text)
    text = re.sub(r"\+/[-−]|\+-(?=\s*[\d.(√\\a-z])(?<![\w)]..)", lambda m: padded(m, "±"), text)
    text = re.sub(r"\bper ?cent\b", lambda m: padded(m, "%"), text)
    text = re.sub(r"<=>|<->", lambda m: padded(m, "⇔"), text)
    if not re.search("[<>≤≥=≈]", text.replace("=>", "")):  # x => 1
        text = re.sub(r"=>(?!\s*(?:H|decide))", ">=", text)
    text = re.sub(r"(?<=\d )x(?= \d)", "×", text)  # as in 0.7 x 0.4
    text = re.sub(r"==>|=>|->|[→⟹]", lambda m: padded(m, "⇒"), text).replace("⟺", "⇔")
    text = re.sub(
        r"Subscript\[\s*(\w+)\s*,\s*(\w+)\s*\]", lambda m: padded(m, f"{m[1]}_{m[2]}"), text
    )
    text = re.sub(r"<su([bp])>([^<>]*)</su.>", _script, text)
    text = _BINOMIAL.sub(lambda m: padded(m, rf"\binom{{{m[1]}}}{{{m[2]}}}"), text)
    text = _CASES.sub(_in_braces, text)
    text = _unwrapped(_SPACING.sub(padded, text))
    is_open_list = re.search(r",\s*(?:\.\.\.|…)\s*$", text)  # as in 4, 5, ...
    return text if is_open_list else text.rstrip(" \t\r\n;.…").ljust(len(text))


def _translated(text: str, pattern: str, table: dict[str, str]) -> str:
    return re.sub(pattern, lambda m: padded(m, table.get(m[1], m[0])), text)


def _in_braces(match: re.Match[str]) -> str:
    return padded(match, {"begin": "{", "end": "}", "&": CASE, "\\\\": ";"}[match[1] or match[0]])


def _script(match: re.Match[str]) -> str:
    return f"{'_' if match[1] == 'b' else '^'}{{{match[2]}}}".ljust(len(match[0]))


def _unwrapped(text: str) -> str:
    """The text without \\text{...} and its like. The content moves up to whatever follows it."""
    at = 0
    while match := _WRAPPER.search(text, at):
        at, end = match.end(), closing(text, match.end() - 1)
        if end is not None:
            inner = text[match.end() : end].rjust(end + 1 - match.start())
            text = text[: match.start()] + inner + text[end + 1 :]
    return text


def closing(text: str, opening: int) -> int | None:
    """The place of the bracket that closes the one at `opening`."""
    depth = 0
    for place in range(opening, len(text)):
        depth += (text[place] in "([{") - (text[place] in ")]}")
        if depth == 0:
            return place
    return None


def outside_brackets(text: str, span: TextSpan, pattern: str) -> Iterator[re.Match[str]]:
    depth, at = 0, span[0]
    for match in re.compile(pattern).finditer(text, *span):
        passed, at = text[at : match.start()], match.start()
        depth += sum(map(passed.count, "([{")) - sum(map(passed.count, ")]}"))
        if depth == 0:
            yield match


def split(text: str, span: TextSpan, pattern: str) -> list[TextSpan]:
    """The parts of a span between the separators that stand outside all brackets."""
    edges = [place for match in outside_brackets(text, span, pattern) for place in match.span()]
    edges = [span[0], *edges, span[1]]
    return list(zip(edges[::2], edges[1::2], strict=True))


def stripped(text: str, span: TextSpan) -> TextSpan:
    part = text[span[0] : span[1]]
    start = span[1] - len(part.lstrip())
    return start, start + len(part.strip())
