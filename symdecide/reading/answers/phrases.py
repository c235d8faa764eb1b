"""The words around a region: "decide H1 if ...", "R0 = ...", and a sign with H1 over H0."""

import re
from functools import partial
from typing import NamedTuple

from symdecide.reading.answers.cleaning import Span, blanked, padded, stripped

_INDEX = r"\s*_?\{?\s*([0-9₀-₉])\}?"
_VERB = (
    r"(?:(?:then|so|we|i|and)\s+)*(?:(decide|choose|pick|say|select|declare|accept|reject|guess"
    r"|classify|assign|predict)\s+(?:(?:for|as|to|in\s+favou?r\s+of|hypothesis)\s+)*)?"
)
_IF = r"(?:is\s+\w+\s+)?(?:if\s+and\s+only\s+if\b|(?:iff?|when(?:ever)?|for|where|on)\b:?|[:⇔])"
_H = r"H\s*_?\{?\s*[01₀₁]\s*\}*"
_STACKED = re.compile(
    rf"(?:\\(?:underset|overset|stackrel)\s*\{{\s*{_H}\s*\{{?\s*)*[≷≶](?:\s*\}})*"
    rf"(?:\s*[_^]\s*\{{?\s*{_H})*"
)
_UPPER_NULL = re.compile(r"(?:\\overset|\\stackrel|\^)\s*\{?\s*H\s*_?\{?\s*[0₀]")
_LABEL = re.compile(
    rf"\s*(?:(?:\\?[A-Za-z]+|[ΓΩ])(?:{_INDEX}|_\{{?H{_INDEX}\}}?)?\s*(?::?=|:)"
    r"|(?:the\s+)?(?:\w+\s+)?region\s*(?:is|[:=]))(?=\s*\S)",
    re.IGNORECASE,
)
_EVERYWHERE = r"always|everywhere|(?:for\s+)?(?:all|every|any)\s+(?:real\s+)?(?:x|reals?|numbers)"
_NOWHERE = r"never|nowhere|(?:the\s+)?empty(?:\s+set)?|none|no\s+x"


class Clause(NamedTuple):
    span: Span
    action: int  # what is decided there
    constant: bool | None = None  # for "always" and "never"
    is_rest: bool = False  # for "otherwise"


_COMPARISONS = {
    r"(?:greater|larger|bigger|more) than or equal to|at least": ">=",
    r"(?:less|smaller|lower|fewer) than or equal to|at most": "<=",
    r"(?:greater|larger|bigger|more) than|above|exceeds": ">",
    r"(?:less|smaller|lower|fewer) than|below": "<",
}


def unstacked(text: str) -> str:
    """With comparisons in words as signs, and so those with a hypothesis above and below."""
    for words, relation in _COMPARISONS.items():
        text = re.sub(rf"\b(?:is )?(?:{words})\b", partial(padded, new=relation), text)

    def sign(match: re.Match[str]) -> str:
        is_greater = ("≷" in match[0]) != bool(_UPPER_NULL.search(match[0]))
        surplus = max(0, match[0].count("}") - match[0].count("{"))
        return padded(match, (">" if is_greater else "<") + "}" * surplus)

    return _STACKED.sub(sign, text)


def action_pattern(names: tuple[str, ...]) -> str:
    """For "decide H1" and its like, without regard to case. It has three groups."""
    own = "".join(f"|{re.escape(name)}" for name in names if name)
    return rf"(?<![A-Za-z]){_VERB}((?:H|ω|\\?omega|class|action){_INDEX}|the\s+null{own})"


def decided(match: re.Match[str], names: tuple[str, ...]) -> int:
    """The action in a match that starts with the groups of `action_pattern`."""
    lowered = [name.lower() for name in names]
    index = int(match[3].translate(_LOWERED)) if match[3] else 0
    index = lowered.index(match[2].lower()) if match[2].lower() in lowered else index
    return 1 - index if (match[1] or "").lower() == "reject" and index < 2 else index


def clauses(text: str, span: Span, names: tuple[str, ...]) -> list[Clause]:
    """Each condition in the span, with the action that it leads to."""
    action = action_pattern(names)
    text = blanked(text, (0, span[0]))[: span[1]]
    squeezed, last = _Squeezed(text), []
    otherwise = r"\b(?:otherwise|else(?:where)?)\b"
    if rest := squeezed.find(
        rf"(?:{action},? ?{otherwise}|(?:\band )?{otherwise},? ?{action})[ .]*$"
    ):
        where = squeezed.span(rest[0])
        named = re.search(action, rest[0][0], re.IGNORECASE)
        assert named
        last = [Clause(where, decided(named, names), is_rest=True)]
        squeezed = _Squeezed(text := blanked(text, where))
        if not text.strip():
            return last
    if squeezed.find(rf"^ ?always {action} ?$|^ ?{action} (?:{_EVERYWHERE}) ?$"):
        return [Clause(span, decided(squeezed.find(action)[0], names), True)]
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
        index, start = label and (label[1] or label[2]), label.end() if label else span[0]
        return [_clause(text, (start, len(text)), int((index or "1").translate(_LOWERED))), *last]
    found = [_clause(text, part, decided(h, names)) for part, h in zip(spans, heads, strict=True)]
    # A condition without an action of its own must not be dropped in silence.
    stray = [_clause(text, unread, 1)] if re.search("[<>≤≥]", text[slice(*unread)]) else []
    return [*stray, *found, *last]


_LOWERED = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")


def _clause(text: str, span: Span, action: int) -> Clause:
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

    def span(self, match: re.Match[str]) -> Span:
        return self.places[match.start()], self.places[match.end()]
