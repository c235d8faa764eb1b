from typing import TYPE_CHECKING

import click

from symdecide.cli.options import json_option, print_json, takes_problem

if TYPE_CHECKING:
    from symdecide.problems.problem import Problem


@click.command("derive", short_help="Derive the rule and its error probabilities.")
@takes_problem
@click.option("--roc", is_flag=True, help="Also derive the ROC, its area and the equal error rate.")
@click.option("-o", "--output", metavar="FILE", help="Write a .tex, .md or .txt file.")
@click.option("--fragment", is_flag=True, help="Leave out the preamble and title, for \\input.")
@click.option("--tail", default="Q", metavar="NAME", help="Write the tails in Q, erfc or Phi.")
@json_option
def command(
    problem: "Problem", output: str | None, fragment: bool, tail: str, as_json: bool
) -> None:
    """Derive the rule and its error probabilities, verifying each step.

    PROBLEM is a .toml file, or the hypotheses themselves: "N(0, 1)" "N(2, 1)". The second
    parameter is the variance. Options override a file's keys.
    """
    from symdecide.documents import format_of, render, write
    from symdecide.theory.solver import solve

    if output is not None:
        format_of(output)
    solution = solve(problem)
    if output is not None:
        write(solution, output, tail=tail, fragment=fragment)
        click.echo(f"Wrote {output}: {len(solution.steps)} steps verified.", err=as_json)
    if as_json:
        from symdecide.documents.records import solution_record

        print_json(solution_record(solution, tail))
    elif output is None:
        click.echo(render(solution, "text", tail=tail, fragment=fragment), nl=False)
