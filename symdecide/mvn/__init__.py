"""The numerics of Gaussian vectors, on plain float arrays."""


def not_definite(size: int) -> str:
    return (
        f"the covariance is not positive definite: its first {size} rows and columns give some "
        "combination of the components a variance of 0 or less. Check its entries, or drop a "
        "component that the others determine."
    )


def not_symmetric(row: int, column: int) -> str:
    return (
        f"the covariance is not symmetric: its entries ({row + 1}, {column + 1}) and "
        f"({column + 1}, {row + 1}) differ. Make them equal."
    )
