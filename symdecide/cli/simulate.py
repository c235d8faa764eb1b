from dataclasses import fields
from typing import Any

import click

import symdecide as sd
from symdecide.cli.options import json_option, print_json, takes_problem


@click.command("simulate", short_help="Check the exact error rates against random draws.")
@takes_problem
@click.option("--trials", default=1e6, metavar="N", help="Draws under each hypothesis [1e6].")
@click.option("--seed", type=int, default=0, metavar="S", help="The random seed [0].")
@json_option
def command(problem: "sd.Problem", trials: float, seed: int, as_json: bool) -> None:
    """Run the derived rule on random draws, and set the estimates beside the exact rates.

    PROBLEM is a .toml file, or the hypotheses themselves. The exit status is 1 if they disagree.
    """

    simulation = sd.simulate(sd.solve(problem), trials, seed)
    if as_json:
        print_json(_record(simulation) | {"rates": [_record(rate) for rate in simulation.rates]})
    else:
        click.echo(str(simulation), nl=False)
    click.get_current_context().exit(int(simulation.status == "disagrees"))


def _record(item: Any) -> dict[str, Any]:
    return {f.name: getattr(item, f.name) for f in fields(item) if not f.name.startswith("_")}
