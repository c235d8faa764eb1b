"""xlsx workbooks, read as text."""

import datetime as dt
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from symdecide.errors import InputError, SymdecideError
from symdecide.progress import progress_bar
from symdecide.tables.delimited import BATCH, Batch
from symdecide.tables.header import SAMPLE, Recogniser, reach

LARGEST_UNPACKED = 1 << 30
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >]")
_ERRORS = frozenset(["#NAME?", "#ERROR!", "#VALUE!", "#REF!"])


class Workbook:
    """The sheet that names most of the wanted columns, or else the first that is in use."""

    def __init__(self, data: bytes, source: str, recognise: Recogniser) -> None:
        self._data, self._source = data, source
        with self._reading():
            self._has_formulas = self._inspect()
            merits = {}
            self._values = self._open(data_only=True)
            for sheet in self._values.worksheets:
                rows = [[_text(cell) for cell in row] for row in islice(_rows(sheet), SAMPLE)]
                if any(map(reach, rows)):
                    is_table = sum(reach(row) > 1 for row in rows) > 1
                    is_shown = sheet.sheet_state == "visible"
                    merits[sheet.title] = (is_shown, max(map(recognise, rows)), is_table)
        if not merits:
            raise InputError(f"{source}: this workbook is empty.")
        self.sheet: str = max(merits, key=lambda title: merits[title])
        self.other_sheets = [title for title in merits if title != self.sheet]

    def batches(self) -> Iterator[Batch]:
        with self._reading():
            rows = _rows(self._values[self.sheet])
            formulas = self._open(data_only=False)[self.sheet]
            total, done = formulas.max_row or 0, 0
            if self._has_formulas:
                rows = map(_with_formulas, rows, _rows(formulas))
            with progress_bar(f"Reading {self._source}", total) as advance:
                while batch := [[_text(cell) for cell in row] for row in islice(rows, BATCH)]:
                    yield batch, range(done + 1, done + len(batch) + 1)
                    done += len(batch)
                    advance(len(batch))

    def _inspect(self) -> bool:
        """Refuse what is no workbook, or too large a one. Says whether it holds formulas."""
        with zipfile.ZipFile(io.BytesIO(self._data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > LARGEST_UNPACKED:
                raise InputError(
                    f"{self._source}: the limit for a workbook is 1 GiB unpacked. Save it as CSV."
                )
            sheets = [name for name in archive.namelist() if name.startswith("xl/worksheets/")]
            if not sheets:
                raise InputError(f"{self._source}: this is not a table. Save it as CSV or xlsx.")
            return any(_FORMULA.search(archive.read(name)) for name in sheets)

    def _open(self, data_only: bool) -> Any:
        import openpyxl

        return openpyxl.load_workbook(io.BytesIO(self._data), read_only=True, data_only=data_only)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            with warnings.catch_warnings(action="ignore", category=UserWarning):
                yield
        except SymdecideError:
            raise
        except Exception as error:  # openpyxl lets the errors of zip, XML and its own checks out
            raise InputError(
                f"{self._source}: this workbook is damaged. Open it and save it again."
            ) from error


def _rows(sheet: Any) -> Iterator[tuple[Any, ...]]:
    sheet.reset_dimensions()  # some exporters state too few rows
    return sheet.iter_rows(values_only=True)


def _with_formulas(values: tuple[Any, ...], formulas: tuple[Any, ...]) -> tuple[Any, ...]:
    """A formula that has no value, as =Q(1) has none, is kept as it was typed."""
    return tuple(
        formula if isinstance(formula, str) and (value is None or value in _ERRORS) else value
        for value, formula in zip(values, formulas, strict=True)
    )


def _text(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, dt.datetime) and value.time() == dt.time():
        return value.date().isoformat()
    return str(value).replace("_x000D_", "").replace("\0", "")
