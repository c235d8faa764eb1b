"""From derivations and options to the blocks of one document."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from symdecide.derivation.blocks import Block, Figure, Heading, Paragraph, Slider, listed, text
from symdecide.documents.composing.abridging import abridged, closing_start, opening_length
from symdecide.documents.composing.answers import BELOW
from symdecide.documents.composing.questions import lettered, parts_of
from symdecide.documents.composing.restyling import in_digits, in_labels
from symdecide.documents.composing.tails import tail_named, with_tail
from symdecide.errors import InputError, UnsupportedError, quoted
from symdecide.figures.kinds import KINDS, figure_of, held_figures, kind_named
from symdecide.figures.labelling import labels_for
from symdecide.notation.digits import DIGITS, digit_count
from symdecide.notation.labels import scheme_named
from symdecide.numeric.guards import numeric_case
from symdecide.theory.solved import SolvedProblem, Transcript

MOST_PROBLEMS = 100


@dataclass(frozen=True)
class Options:
    """Each means the same in every format. They are checked before anything is derived."""

    tail: str = "Q"
    labels: str = "H"
    digits: int = DIGITS
    steps: str = "full"
    figures: str | Sequence[str] = "auto"
    simulate: bool | float = False  # or the number of trials
    fragment: bool = False

    def __post_init__(self) -> None:
        tail_named(self.tail)
        scheme_named(self.labels)
        digit_count(self.digits)
        if self.steps not in ("full", "results"):
            raise InputError(f"steps must be 'full' or 'results', not {quoted(self.steps)}")
        self.figure_kinds()

    def figure_kinds(self) -> list[str]:
        """The kinds that were named, or one of "auto", "all" and "none"."""
        given = self.figures or "none"
        words = given if isinstance(given, list | tuple) else str(given).replace(",", " ").split()
        if len(words) == 1 and str(words[0]).lower() in ("auto", "all", "none"):
            return [str(words[0]).lower()]
        return list(dict.fromkeys(map(kind_named, words))) or ["none"]


class Composer:
    """`can_draw` and `can_slide` say what the format can show beside the derivation."""

    def __init__(self, options: Options, can_draw: bool = False, can_slide: bool = False) -> None:
        self.options, self.can_draw, self.can_slide = options, can_draw, can_slide
        self.simulations: list[str] = []  # the status of each

    def one(self, derivation: Transcript) -> tuple[Block, ...]:
        return _named_apart(self._restyled(self._worked(derivation), derivation))

    def sheet(self, solutions: Sequence[SolvedProblem], key: bool) -> tuple[Block, ...]:
        """Each problem as its questions, and in the key with its solution below them."""
        if not 1 <= len(solutions) <= MOST_PROBLEMS:
            raise InputError(f"a sheet takes from 1 to {MOST_PROBLEMS} problems")
        blocks: list[Block] = []
        for number, solution in enumerate(solutions, start=1):
            length = opening_length(solution.blocks)
            opening = tuple(b for b in solution.blocks[1:length] if not isinstance(b, Figure))
            title = solution.stated.title
            heading = Heading((f"Problem {number}" + f": {title}" * bool(title),), 1)
            parts = parts_of(solution, opening)
            own: list[Block] = [heading, *opening, *lettered(part.question for part in parts)]
            try:
                if key:
                    answers = [part.answer() for part in parts]
                    if any(answer != BELOW for answer in answers):
                        own += [Heading(("Answers",), 2), *lettered(answers)]
                    own += map(_lowered, self._worked(solution)[length:])
                blocks += self._restyled(tuple(own), solution)
            except (InputError, UnsupportedError) as error:
                raise InputError(f"problem {number}: {error}") from None
        return _named_apart(blocks)

    def _restyled(self, blocks: tuple[Block, ...], derivation: Transcript) -> tuple[Block, ...]:
        labels = labels_for(derivation, self.options.labels)
        if others := labels.counted_from_zero:
            words = "The classes count from 1 here, but the subscripts of {} count from 0."
            remark = Paragraph(text(words, listed(others)))
            blocks = (blocks[0], remark, *blocks[1:])
        blocks = with_tail(in_digits(blocks, self.options.digits), self.options.tail)
        return tuple(in_labels(block, labels) for block in blocks)

    def _worked(self, derivation: Transcript) -> tuple[Block, ...]:
        blocks = derivation.blocks if self.options.steps == "full" else abridged(derivation.blocks)
        if self.options.figure_kinds() == ["none"]:
            blocks = tuple(block for block in blocks if not isinstance(block, Figure))
        end = closing_start(blocks)
        pictures = self._pictures(derivation)
        return (*blocks[:end], *pictures, *blocks[end:], *self._simulation(derivation))

    def _pictures(self, derivation: Transcript) -> list[Block]:
        kinds = self.options.figure_kinds()
        is_optional = kinds[0] in ("auto", "all", "none")
        if not (self.can_draw and isinstance(derivation, SolvedProblem)):
            if is_optional:
                return []
            raise InputError(
                "these figures need a solved problem, and a .pdf, .html, .tex or .md file"
            )
        usual = ["densities", "roc"] if derivation.model.roc else ["densities"]
        wanted = {"auto": usual, "all": list(KINDS), "none": []}.get(kinds[0], kinds)
        blocks: list[Block] = []
        for kind in (kind for kind in wanted if kind not in held_figures(derivation)):
            with suppress(*((InputError, UnsupportedError) if is_optional else ())):
                blocks.append(figure_of(derivation, kind, self.options.digits))
        if blocks:
            blocks.insert(0, Heading(("Figure" + "s" * (len(blocks) > 1),), 1))
        return blocks + (self._slider(derivation) if self.can_slide and wanted else [])

    def _slider(self, solution: SolvedProblem) -> list[Block]:
        try:
            numeric_case(solution, "a slider")  # before NumPy is imported
            from symdecide.figures.slider_positions import slider_of

            slider = slider_of(solution, self.options.digits)
        except (InputError, UnsupportedError):
            return []
        words = "The hatched errors, the point on the ROC and the rates follow the slider."
        return [Heading(("Move the threshold",), 1), Paragraph((words,)), slider]

    def _simulation(self, derivation: Transcript) -> tuple[Block, ...]:
        trials = self.options.simulate
        if trials is False or trials is None:
            return ()
        if not isinstance(derivation, SolvedProblem):
            raise InputError("a simulation needs a Solution: call sd.solve first")
        from symdecide.numeric.simulation import run_simulation, simulation_blocks

        simulation = run_simulation(derivation, 10**6 if trials is True else trials)

        self.simulations.append(simulation.status)
        return (Heading(("Simulation",), 1), *simulation_blocks(simulation))


def _lowered(block: Block) -> Block:
    return Heading(block.text, block.level + 1) if isinstance(block, Heading) else block


def _named_apart(blocks: Iterable[Block]) -> tuple[Block, ...]:
    """A figure's name goes into that of its file, and a slider's into its ids."""
    seen, named = Counter[str](), []
    for block in blocks:
        if isinstance(block, Figure | Slider):
            seen[name := re.sub("[^a-z]", "", block.name.lower()) or "figure"] += 1
            block = replace(block, name=name if seen[name] == 1 else f"{name}-{seen[name]}")
        named.append(block)
    return tuple(named)
