"""The part of a typed rule that is left to chance: "with probability 0.4 if x = 7"."""

import re
from typing import NamedTuple

from symdecide.reading.answers.cleaning import CASE, TextSpan, blanked, closing, split, stripped
from symdecide.reading.answers.phrases import action_pattern, decided

_MARKER = re.compile(
    r"(?:\b(?:randomi[sz](?:e|ing|ed|ation)|toss(?:ing)?\s+a\s+coin)\s+)?"
    r"(?:\b(?:with\s+)?(?:a\s+)?(?:probability|prob\b\.?|chance)(?:\s+(?:of|is)\b|\s*[:=])?"
    r"|\bw\.?/?p\b\.?)|\brandomi[sz](?:e|ing|ed)\s+with\b",
    re.IGNORECASE,
)
_PLACE = r"(?:at|iff?|when(?:ever)?|for|on)\b"
_OTHERWISE = r"(?:otherwise|else(?:where)?)\b"
_STOP = r";|,(?!\d)|(?<!\d),|\.\s|\n"
_IDLE = (
    r"(?:\s|[,;:(⇒]|\b(?:and|or|but|then|we|randomi[sz](?:e|ing|ed)|toss(?:ing)?|a\s+coin)\b"
    rf"|\b{_PLACE})"
)
_TEST_FUNCTION = re.compile(r"\s*(?:\\?\w+\s*(?:\([^()]*\))?\s*=)?\s*")
_VALUE_END = re.compile(rf"{CASE}|\b{_PLACE}|\b{_OTHERWISE}|,\s|\s\s")
_BEFORE_CONDITION = re.compile(rf"(?:[\s,{CASE}]|\b{_PLACE})*")


class Toss(NamedTuple):
    """A clause that randomises. `place` is None for "otherwise", and empty if it is not said."""

    randomisation: TextSpan
    place: TextSpan | None
    action: int | None
    rest: str  # the text without this clause
    is_bare: bool = False  # no word ties `place` to the probability; it just follows


def toss_in(text: str, span: TextSpan, names: tuple[str, ...]) -> Toss | None:
    marker = _MARKER.search(text, *span)
    if marker is None:
        return None
    action = action_pattern(names)
    stop = rf"{_STOP}|\b(?:and|or|but)\b|\b{_PLACE}|\b{_OTHERWISE}|{action}"
    rho = marker.end(), _end(text, (marker.end(), span[1]), stop)
    lead = _trailing(text, (span[0], marker.start()), rf"(?:{_IDLE}|{action})")
    tail = re.compile(rf"\s*(?:,?\s*{action}\s*)?(?:({_PLACE})|({_OTHERWISE}))?", re.IGNORECASE)
    after = tail.match(text, rho[1], span[1])
    assert after
    is_named = bool(after.groups()[-2] or after.groups()[-1]) or "," not in after[0]
    start, end, is_bare = lead, after.end() if is_named else rho[1], False
    place: TextSpan | None = None
    if after.groups()[-2]:
        stop = rf"{_STOP}|\b{_OTHERWISE}|\b(?:and|or|but)\s+(?:{action}|always|never)"
        place = end, (end := _end(text, (end, span[1]), stop))
    elif not after.groups()[-1]:
        start = _trailing(text, (span[0], lead), rf"\b{_OTHERWISE}")
        if start == lead:
            place = _place_before(text, (span[0], lead))
            start, is_bare = place[0], not _is_equation(text, place)
        start = _trailing(text, (span[0], start), rf"(?:{_IDLE}|{action})")
    own = text[start:end] if place is None else blanked(text, place)[start:end]
    named = list(re.finditer(action, own, re.IGNORECASE))
    if own.count("(") > own.count(")"):
        end = text.find(")", end, span[1]) + 1 or end
    rest = blanked(text, (start, end))
    if not rest[span[0] : start].strip():
        joint = re.compile(r"(?:[\s,;.]|\b(?:and|or|but)\b)*").match(rest, end, span[1])
        rest = blanked(rest, joint.span()) if joint else rest
    return Toss(rho, place, decided(named[-1][0], names) if named else 1, rest, is_bare)


def _end(text: str, span: TextSpan, stop: str) -> int:
    """The first stop outside all brackets, or the bracket that closes around the span."""
    end, depth = split(text, span, f"(?i:{stop})")[0][1], 0
    for place in range(span[0], end):
        depth += (text[place] in "([{") - (text[place] in ")]}")
        if depth < 0:
            return place
    return end


def _trailing(text: str, span: TextSpan, word: str) -> int:
    """The start of the run of such words with which the span ends."""
    start, pattern = span[1], re.compile(rf"(?:{word})\Z", re.IGNORECASE)
    while match := pattern.search(text, max(span[0], start - 60), start):
        start = match.start()
    return start


def _is_equation(text: str, span: TextSpan) -> bool:
    return re.search(r"[<>≤≥]|\\[lg](?:t|e)", text[span[0] : span[1]]) is None


def _place_before(text: str, span: TextSpan) -> TextSpan:
    """The last condition, with the equations that `or` joins to it."""
    openings = (at for at in range(span[1] - 1, span[0] - 1, -1) if text[at] == "(")
    start = next((at + 1 for at in openings if closing(text[: span[1]], at) is None), span[0])
    span = split(text, (start, span[1]), _STOP)[-1]
    span = split(text, span, rf"(?i)\b{_PLACE}|:")[-1]
    pieces = split(text, span, r"\b(?:and|or)\b")
    while not _is_equation(text, (pieces[0][0], span[1])) and _is_equation(text, pieces[-1]):
        pieces.pop(0)
    return stripped(text, (pieces[0][0], span[1]))


def cases_in(text: str, span: TextSpan) -> list[tuple[TextSpan, TextSpan | None]]:
    """The values of a test function such as "1 if x > 7; 0.4 if x = 7; 0 otherwise".

    Each comes with its condition, or None for "otherwise". Any other text gives nothing.
    """
    label = _TEST_FUNCTION.match(text, *span)
    start, end = stripped(text, (label.end() if label else span[0], span[1]))
    if start < end - 1 == closing(text, start):
        start, end = start + 1, end - 1
    parts = split(text, (start, end), r";|\n")
    parts = parts if len(parts) > 1 else split(text, (start, end), r",\s")
    cases: list[tuple[TextSpan, TextSpan | None]] = []
    for first, last in (stripped(text, part) for part in parts if text[slice(*part)].strip()):
        joint = _VALUE_END.search(text, first, last)
        lead = joint and _BEFORE_CONDITION.match(text, joint.start(), last)
        if not lead or not re.search(rf"^{_OTHERWISE}|[<>≤≥=\\]", text[lead.end() : last]):
            return []
        is_rest = re.match(_OTHERWISE, text[lead.end() : last])
        cases.append(((first, lead.start()), None if is_rest else (lead.end(), last)))
    has_decision = any(text[slice(*value)].strip() in ("0", "1") for value, _ in cases)
    return cases if len(cases) > 1 and has_decision else []
