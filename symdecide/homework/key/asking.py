"""Finding the question that a quantity stands for. Each solution keeps its own."""

from weakref import WeakKeyDictionary

from symdecide.homework.boundaries import Boundary
from symdecide.homework.key.questions import Key, Question
from symdecide.theory.solution import Solution

_KEYS: "WeakKeyDictionary[Solution, Key]" = WeakKeyDictionary()


def key_of(solution: Solution) -> Key:
    if solution not in _KEYS:
        _KEYS[solution] = Key(solution)
    return _KEYS[solution]


def question_of(key: Key, quantity: str) -> Question:
    """A vector's threshold is the level on its ratio."""
    is_vector = key.model.is_vector
    quantity = "gamma" if is_vector and quantity == "threshold" else quantity
    if quantity not in key.questions:
        kind = Boundary if is_vector and quantity == "region" else Question
        key.questions[quantity] = kind(key, quantity)
    return key.questions[quantity]
