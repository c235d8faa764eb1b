"""Free-standing derivations. A topic is one file with a `TOPIC`, and one entry in `NAMES`."""

from importlib import import_module
from typing import Any

from symdecide.errors import InputError, quoted, suggestion
from symdecide.reasoning.assumptions import Facts
from symdecide.theory.solved import Derivation
from symdecide.theory.summary import report_verification
from symdecide.topics.calculus import TopicNotes
from symdecide.topics.topic import Topic

__all__ = ["NAMES", "derive"]

NAMES = (
    "ml-estimation",
    "map-estimation",
    "pac-bound",
    "outer-shell",
    "gaussian-length",
    "parameter-count",
)


def topic_named(name: str) -> Topic:
    key = "-".join(str(name).lower().replace("_", " ").split())
    if key not in NAMES:
        raise InputError(f"there is no topic {quoted(name)}. {suggestion(key, NAMES)}")
    return import_module(f"{__name__}.{key.replace('-', '_')}").TOPIC


def derive(name: str, values: Any = None) -> Derivation:
    """The topic's verified derivation. `values` changes the numbers of its example."""
    topic, notes = topic_named(name), TopicNotes(Facts())
    topic.write(notes, topic.values(values))
    report_verification(notes)
    return Derivation(topic.title, notes)
