"""Writing a polynomial as a sum of others with weights that are not negative.

This is the first phase of the simplex method in exact fractions. SymPy's `linprog` does the same
on its matrices, many times more slowly.
"""

from fractions import Fraction

from symdecide.reasoning.polynomials import Polynomial

MOST_PIVOTS = 200


def combination(target: Polynomial, parts: list[Polynomial]) -> set[int] | None:
    """The indices of the parts that one such sum uses, or None if none is found."""
    rows: list[dict[int, Fraction]] = []  # column -1 holds the target
    for monomial in dict.fromkeys(m for polynomial in (target, *parts) for m in polynomial):
        sign = -1 if target.get(monomial, 0) < 0 else 1
        columns = enumerate((target, *parts), start=-1)
        rows.append({j: sign * part[monomial] for j, part in columns if monomial in part})
    if any(-1 in row and all(c < 0 for j, c in row.items() if j >= 0) for row in rows):
        return None  # no part has this term with the target's sign
    basis: list[int | None] = [None] * len(rows)
    unmet: dict[int, Fraction] = {}  # the sum of the rows that have no basic column yet
    for row in rows:
        _add(unmet, row, Fraction(1))
    for _ in range(MOST_PIVOTS):
        if not unmet.get(-1):
            return {j for row, j in zip(rows, basis, strict=True) if j is not None and row.get(-1)}
        entering = min((j for j, gain in unmet.items() if j >= 0 and gain > 0), default=None)
        if entering is None:
            return None
        leaving = min(
            (row.get(-1, 0) / row[entering], -1 if column is None else column, i)
            for i, (row, column) in enumerate(zip(rows, basis, strict=True))
            if row.get(entering, 0) > 0
        )[-1]
        pivot = rows[leaving] = {j: c / rows[leaving][entering] for j, c in rows[leaving].items()}
        basis[leaving] = entering
        for row in (*rows, unmet):
            if row is not pivot and entering in row:
                _add(row, pivot, -row[entering])
    return None


def _add(row: dict[int, Fraction], other: dict[int, Fraction], weight: Fraction) -> None:
    for column, entry in other.items():
        if total := row.get(column, 0) + weight * entry:
            row[column] = total
        else:
            del row[column]
