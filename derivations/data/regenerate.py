"""Writes the worked examples of derivations/data and derivations/topics again.

python derivations/data/regenerate.py [FOLDER]
"""

import contextlib
import shlex
import shutil
import sys
from pathlib import Path
from statistics import NormalDist

from symdecide.cli import program
from symdecide.topics import NAMES

HERE = Path(__file__).resolve().parent
SEPALS = "iris.csv --label species --features sepal_width --classes versicolor,setosa"
EXAMPLES = {
    "iris-pooled": SEPALS,
    "iris-separate": f"{SEPALS} --variance separate",
    "iris-petals": "iris.csv --label species --features petal_length,petal_width "
    "--classes versicolor,virginica",
    "iris-all": "iris.csv --label species --variance separate",
    "bimodal": "bimodal.csv --label class --variance separate",
    "outliers": "outliers.csv --label class --variance separate",
}
# Made-up classes, as groups of (count, mean, standard deviation).
MIXTURES = {
    "bimodal": {"one peak": [(200, 0, 1)], "two peaks": [(150, 2.2, 0.4), (50, 16, 1)]},
    "outliers": {"clean": [(200, 0, 1)], "with outliers": [(194, 3, 1), (6, 60, 15)]},
}


def mixture_table(classes: dict[str, list[tuple[int, float, float]]]) -> str:
    """Each group lies at evenly spaced quantiles, so that no random generator is involved."""
    rows = [
        f"{NormalDist(mean, sd).inv_cdf((place + 0.5) / count):.2f},{name}\n"
        for name, groups in classes.items()
        for count, mean, sd in groups
        for place in range(count)
    ]
    return "".join(["x,class\n", *rows])


def regenerate(folder: Path) -> None:
    for name in ("data", "topics"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    with contextlib.suppress(shutil.SameFileError):
        shutil.copy(HERE / "iris.csv", folder / "data")
    with contextlib.chdir(folder / "data"):
        for name, classes in MIXTURES.items():
            Path(f"{name}.csv").write_text(mixture_table(classes), encoding="utf-8", newline="\n")
        for name, arguments in EXAMPLES.items():
            run(f"fit {arguments} -o {name}.toml --report {name}.md")
    with contextlib.chdir(folder / "topics"):
        for name in NAMES:
            run(f"topic {name} -o {name}.md")


def run(command: str) -> None:
    if program(shlex.split(command), standalone_mode=False):
        sys.exit(f"symdecide {command} failed")


if __name__ == "__main__":
    regenerate(Path(sys.argv[1]) if sys.argv[1:] else HERE.parent)
