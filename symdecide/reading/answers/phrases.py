"""The words around a region: "decide H1 if ...", "R0 = ...", and a sign with H1 over H0."""

import re
from functools import partial
from typing import NamedTuple

from symdecide.reading.answers.cleaning import TextSpan, blanked, padded, stripped

_INDEX = r"\s*_?\{?\s*([0-9₀-₉])\}?"
_NOT = r"(?:(?:do|does|can|will|must|should)\s*not|(?:do|ca|wo)n['’]?t|fail(?:s|ing)?\s+to)"
_VERB = (
    r"(?:decide|choose|pick|say|select|declare|accept|retain|keep|reject|guess|classify|assign"
    r"|predict)s?\s+(?:(?:for|as|to|in\s+favou?r\s+of|hypothesis)\s+)*"
)
_PASSIVE = (
    r"(?:\s+hypothesis)?(?:\s+(?:is|be)\s+(?:not\s+)?(?:decided|chosen|picked|selected|declared"
    r"|accepted|retained|rejected|true|optimal|best|preferred)\b)?"
)
_IF = r"(?:if\s+and\s+only\s+if\b|(?:iff?|when(?:ever)?|for|where|on)\b:?|[:⇔])"
# Other words around a rule might turn it round, so they are not passed over.
_HARMLESS = re.compile(
    r"(?:[\s,;:.(){}]|(?<=\w)-|\b(?:the|a|our|my|this|rule|test|decision|detector|classifier|optimal|optimum|best|map"
    r"|ml|np|lrt|bayes(?:ian)?|minimax|neyman|pearson|most|powerful|likelihood|ratio|region|answer"
    r"|is|to|we|i|it|will|should|must|so|then|therefore|hence|thus|and|finally|that|says)\b)*",
    re.IGNORECASE,
)
_H = r"H\s*_?\{?\s*[01₀₁]\s*\}*"
_STACKED = re.compile(
    rf"(?:\\(?:underset|overset|stackrel)\s*\{{\s*{_H}\s*\{{?\s*)*[≷≶](?:\s*\}})*"
    rf"(?:\s*[_^]\s*\{{?\s*{_H})*"
)
_UPPER_NULL = re.compile(r"(?:\\overset|\\stackrel|\^)\s*\{?\s*H\s*_?\{?\s*[0₀]")
_LABEL = re.compile(
    rf"\s*(?:(?:\\?[A-Za-z]+|[ΓΩ])(?:{_INDEX}|_\{{?H{_INDEX}\}}?)?\s*(?::?=|:)"
    r"|(?:the\s+)?(?:(?:decision|critical|rejection|acceptance|optimal)\s+)?region\s*(?:is\b|[:=]))"
    r"(?=\s*\S)",
    re.IGNORECASE,
)
_EVERYWHERE = r"always|everywhere|(?:for\s+)?(?:all|every|any)\s+(?:real\s+)?(?:x|reals?|numbers)"
_NOWHERE = r"never|nowhere|(?:the\s+)?empty(?:\s+set)?|none|no\s+x"


class Clause(NamedTuple):
    span: TextSpan
    action: int | None  # what is decided there; None if the words do not tell
    constant: bool | None = None  # for "always" and "never"
    is_rest: bool = False  # for "otherwise"


_COMPARISONS = {
    r"(?:greater|larger|bigger|more) than or equal to|at least": ">=",
    r"(?:less|smaller|lower|fewer) than or equal to|at most": "<=",
    r"(?:greater|larger|bigger|more) than|above|exceeds": ">",
    r"(?:less|smaller|lower|fewer) than|below": "<",
}


def unstacked(text: str) -> str:
    """Text with signs for comparisons in words, and for those with H1 above and H0 below."""
    for words, relation in _COMPARISONS.items():
        text = re.sub(rf"\b(?:is )?(?:{words})\b", partial(padded, new=relation), text)

    for words, relation in (("more|greater|higher", ">="), ("less|fewer|lower", "<=")):
        pattern = rf"(?:\bis +|(?<![<>=])= *)?(?<![\w.])(\d+(?:\.\d+)?) or (?:{words})\b"
        text = re.sub(pattern, lambda m, sign=relation: padded(m, sign + m[1]), text)  # type: ignore[misc]
    text = re.sub(r"\b(?:is|lies)(?= +(?:between|in|outside|not +in)\b)", padded, text)

    def sign(match: re.Match[str]) -> str:
        is_greater = ("≷" in match[0]) != bool(_UPPER_NULL.search(match[0]))
        surplus = max(0, match[0].count("}") - match[0].count("{"))
        return padded(match, (">" if is_greater else "<") + "}" * surplus)

    return _STACKED.sub(sign, text)


def action_pattern(names: tuple[str, ...]) -> str:
    """The pattern of "decide H1", "H0 is not rejected" and their like, in either case."""
    bare = "" if "reject" in names else r"|reject\b"
    return (
        rf"(?<![A-Za-z])(?:(?:then|so|we|i|and)\s+)*(?:{_NOT}\s+)?"
        rf"(?:(?:{_VERB})?(?:{_names(names)}){_PASSIVE}{bare})"
    )


def _names(names: tuple[str, ...]) -> str:
    own = "".join(f"|{re.escape(name)}" for name in names if name)
    numbered = r"(?:H|ω|\\?omega|class|action)\s*_?\{?\s*[0-9₀-₉]\}?"
    return rf"{numbered}|(?:the\s+)?(?:null|alternative){own}"


def decided(words: str, names: tuple[str, ...]) -> int | None:
    """The action in a match of `action_pattern`. Of more than two, to rule one out names none."""
    lowered = [name.lower() for name in names]
    name, index, words = "", 0, words.lower()
    if found := list(re.finditer(rf"(?<![a-z])(?:{_names(names)})(?![a-z])", words, re.IGNORECASE)):
        name, words = found[-1][0], blanked(words, found[-1].span())
    if name and name in lowered:
        index = lowered.index(name)
    elif name:
        digit = re.search("[0-9]", name.translate(_LOWERED))
        index = int(digit[0]) if digit else int("alternative" in name)
    turns = len(re.findall(rf"{_NOT}|\bnot\b|reject", words))
    if turns and len(names) > 2:
        return None
    return 1 - index if turns % 2 and index < 2 else index


def clauses(text: str, span: TextSpan, names: tuple[str, ...]) -> list[Clause]:
    """Each condition in the span, with the action that it leads to."""
    action = action_pattern(names)
    text = blanked(text, (0, span[0]))[: span[1]]
    squeezed, last = _Squeezed(text), []
    otherwise = r"\b(?:otherwise|else(?:where)?)\b"
    if rest := squeezed.find(
        rf"(?:{action},? ?{otherwise}|(?:\band )?{otherwise},? ?{action})[ .]*$"
    ):
        where = squeezed.span(rest[0])
        last = [Clause(where, decided(rest[0][0], names), is_rest=True)]
        squeezed = _Squeezed(text := blanked(text, where))
        if not text.strip():
            return last
    if squeezed.find(rf"^ ?always {action} ?$|^ ?{action} (?:{_EVERYWHERE}) ?$"):
        return [Clause(span, decided(squeezed.find(action)[0][0], names), True)]
    if heads := squeezed.find(rf"{action} ?{_IF}"):
        edges = [*(squeezed.span(head) for head in heads), (len(text), 0)]
        spans = [(edges[i][1], edges[i + 1][0]) for i in range(len(heads))]
        unread = (span[0], edges[0][0])
    elif heads := squeezed.find(rf"(?:[⇒:,]|\bthen\b|\bfor\b| \((?=\S*\) ?$)) ?{action}"):
        edges = [(0, 0), *(squeezed.span(head) for head in heads)]
        spans = [(edges[i][1], edges[i + 1][0]) for i in range(len(heads))]
        unread = (edges[-1][1], len(text))
    else:
        label = _LABEL.match(text)
        label = None if label and label[0].lstrip()[0] in "xX" else label
        if label is None:
            return [_clause(text, (span[0], len(text)), 1), *last]
        index = label[1] or label[2] or ("0" if "accept" in label[0].lower() else "1")
        return [_clause(text, (label.end(), len(text)), int(index.translate(_LOWERED))), *last]
    found = [_clause(text, at, decided(h[0], names)) for at, h in zip(spans, heads, strict=True)]
    if _HARMLESS.fullmatch(text, *unread):
        return [*found, *last]
    is_condition = re.search("[<>≤≥]", text[slice(*unread)])
    return [_clause(text, unread, 1 if is_condition else None), *found, *last]


_LOWERED = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")


def _clause(text: str, span: TextSpan, action: int | None) -> Clause:
    start, end = stripped(text, span)
    lead = re.match(r"[,;.]?\s*(?:(?:if|when)\b)?", text[start:end], re.IGNORECASE)
    assert lead
    words = text[start:end].rstrip(",; ")
    words = words if words.endswith("...") else words.rstrip(",;. ")
    start, end = start + lead.end(), start + max(len(words), lead.end())
    for pattern, constant in ((_EVERYWHERE, True), (_NOWHERE, False)):
        if re.fullmatch(pattern, text[start:end].strip(), re.IGNORECASE):
            return Clause((start, end), action, constant)
    return Clause((start, end), action)


class _Squeezed:
    """A text with each run of spaces as one, which keeps searches quick."""

    def __init__(self, text: str) -> None:
        self.places = [match.start() for match in re.finditer(r"\s+|\S", text)] + [len(text)]
        self.text = re.sub(r"\s+", " ", text)

    def find(self, pattern: str) -> list[re.Match[str]]:
        return list(re.finditer(pattern, self.text, re.IGNORECASE))

    def span(self, match: re.Match[str]) -> TextSpan:
        return self.places[match.start()], self.places[match.end()]
