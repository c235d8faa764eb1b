"""Whole commands, from start to exit, beside importing SymPy and beside pdflatex."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import best_seconds, report

FISH = str(Path(__file__).resolve().parent.parent / "derivations" / "salmon-or-sea-bass.toml")
MAP = ["N(mu0, sigma^2)", "N(mu1, sigma^2)", "--priors", "p0,p1", "--assume", "mu1 > mu0"]
DERIVE = [sys.executable, "-m", "symdecide", "derive"]


def main(folder: str) -> None:
    def seconds(*command: str) -> float:
        return best_seconds(
            lambda: subprocess.run(command, cwd=folder, check=True, capture_output=True), 3
        )

    peer = "import sympy", seconds(sys.executable, "-c", "import sympy")
    for suffix in ("tex", "pdf", "html"):
        ours = seconds(*DERIVE, *MAP, "-o", f"map.{suffix}")
        report(f"derive in symbols, to .{suffix}", ours, *peer)
    for suffix in ("pdf", "html"):
        ours = seconds(*DERIVE, FISH, "-o", f"fish.{suffix}")
        report(f"derive in numbers with a figure, to .{suffix}", ours, *peer)
    if shutil.which("pdflatex"):
        by_tex = seconds(*DERIVE, *MAP, "-o", "map.tex") + seconds("pdflatex", "map.tex")
        ours = seconds(*DERIVE, *MAP, "-o", "map.pdf")
        report("derive in symbols, to .pdf", ours, "to .tex, then pdflatex", by_tex)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(scratch)
