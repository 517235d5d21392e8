"""The command group, and the one place where errors become messages and exit codes."""

from __future__ import annotations

import io
import os
import signal
import sys
from contextlib import suppress
from importlib import import_module
from types import FrameType

import click

from codesearch_drift import __version__
from codesearch_drift.core import process
from codesearch_drift.core.errors import COULD_NOT_CHECK, CheckError
from codesearch_drift.core.text import clip, printable

_SECTIONS = {
    "Commands": ("audit", "scan", "explain", "lsp"),
    "Commands for coding agents": (
        "init",
        "search",
        "hook",
        "mcp",
        "notes",
        "transcripts",
        "trial",
    ),
}
COMMANDS = tuple(name for names in _SECTIONS.values() for name in names)
_OWN_OPTIONS = ("-h", "--help", "--version")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"{__package__}.{cmd_name}").command
        return command

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, names in _SECTIONS.items():
            commands = {name: self.get_command(ctx, name) for name in names}
            rows = [(name, each.get_short_help_str(70)) for name, each in commands.items() if each]
            with formatter.section(heading):
                formatter.write_dl(rows)
        click.Command.format_options(self, ctx, formatter)


def _version(ctx: click.Context, _: click.Parameter, asked: bool) -> None:
    if not asked or ctx.resilient_parsing:
        return
    from codesearch_drift.core import ripgrep

    try:
        found = f"{ripgrep.version()} at {ripgrep.command()[0]}"
    except CheckError as error:
        found = str(error)
    click.echo(f"codesearch-drift {__version__}\n{printable(found)}")
    ctx.exit()


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_version,
    help="Show this version and the ripgrep in use.",
)
def group() -> None:
    """Find the searches that silently return the wrong lines.

    Without a command, the arguments go to `audit`. Exit codes: 0 clean, 1 findings,
    2 could not check.

    \b
    Examples:
      codesearch-drift audit . queries.txt
      codesearch-drift scan
    """


# The signal that ended the run, if any.
_signals: list[int] = []


class _Interrupted(BaseException):
    """Unlike KeyboardInterrupt, this passes through click and carries the signal."""


def _interrupt(number: int, _: FrameType | None) -> None:
    for each in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(each, signal.SIG_IGN)
    process.stop_all()
    _signals.append(number)
    raise _Interrupted(number)


def run(arguments: list[str]) -> int:
    """Run a command and return its exit code."""
    if sys.stdout is None:
        _complain("stdout is closed")
        return COULD_NOT_CHECK
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _interrupt)
    if not arguments or arguments[0] not in (*COMMANDS, *_OWN_OPTIONS):
        arguments = ["audit", *arguments]
    try:
        code = group.main(arguments, "codesearch-drift", standalone_mode=False)
        sys.stdout.flush()
        return int(code or 0)
    except _Interrupted as interrupt:
        return 128 + int(interrupt.args[0])
    except click.ClickException as error:
        error.show(shown := io.StringIO())
        click.echo("\n".join(map(printable, shown.getvalue().expandtabs(2).splitlines())), err=True)
    except (CheckError, OSError) as error:
        for message in error.args if type(error) is CheckError else [str(error)]:
            _complain(message)
    except MemoryError:
        _complain("out of memory")
    except ImportError as error:
        _complain(f"cannot load a library: {clip(str(error), 200)}")
    except Exception as error:
        if _signals:
            # Raised inside a parser's callback, the interrupt comes out as another error.
            return 128 + _signals[0]
        if os.environ.get("CODESEARCH_DRIFT_DEBUG"):
            raise
        cause = f"{type(error).__name__}: {clip(str(error), 200)}"
        _complain(f"internal error: {cause}. Set CODESEARCH_DRIFT_DEBUG=1 to see where")
    return COULD_NOT_CHECK


def _complain(message: str) -> None:
    with suppress(OSError):
        click.echo(f"codesearch-drift: {printable(message)}", err=True)
