"""The command line: one file for each command, imported only when it is run."""

import gc
import io
import sys
import warnings
from importlib import import_module
from typing import Any

import click

from symdecide.errors import SymdecideError, SymdecideWarning, suggestion
from symdecide.version import __version__

COMMANDS = (
    *("derive", "simulate", "check", "grade", "export", "plot", "sheet"),
    *("fit", "classify", "topic"),
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            ctx.fail(f"there is no command '{cmd_name}'. {suggestion(cmd_name, COMMANDS)}")
        command: click.Command = import_module(f"symdecide.cli.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        with warnings.catch_warnings(action="always", category=SymdecideWarning):
            warnings.showwarning = _show_warning
            try:
                return super().invoke(ctx)
            except SymdecideError as error:
                click.echo(f"Error: {error}", err=True)
                ctx.exit(2)


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    click.echo(f"Warning: {message}", err=True)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="symdecide")
def program() -> None:
    """Derive and check Bayesian decision rules, exactly and step by step."""


def main() -> None:
    # Collecting while SymPy is imported, and again at exit, would take a fifth of a short run.
    gc.set_threshold(500_000)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        program(prog_name="symdecide")
    finally:
        gc.freeze()
