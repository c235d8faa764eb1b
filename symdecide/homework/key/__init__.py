"""The answer key: what each question expects, and the names that its answers may use."""

from weakref import WeakKeyDictionary

from symdecide.homework.key.questions import Question
from symdecide.homework.key.results import Key
from symdecide.theory.solved import Solution

__all__ = ["Key", "Question", "key_of", "question_of"]

_KEYS: "WeakKeyDictionary[Solution, Key]" = WeakKeyDictionary()


def key_of(solution: Solution) -> Key:
    if solution not in _KEYS:
        _KEYS[solution] = Key(solution)
    return _KEYS[solution]


def question_of(key: Key, quantity: str, action: int = 1) -> Question:
    """A region is that of one action. The threshold of two vectors is the level on their ratio."""
    if quantity == "threshold" and key.model.is_vector and key.model.is_binary:
        quantity = "gamma"
    if (quantity, action) not in key.questions:
        key.questions[quantity, action] = Question(key, quantity, action)
    return key.questions[quantity, action]
