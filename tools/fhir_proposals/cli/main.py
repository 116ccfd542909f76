"""The `fhir-proposals` command. A subcommand's module is imported only when it is used."""

import atexit
import gc
import sys
from importlib import import_module
from typing import Any

import click

from fhir_proposals.fhir.errors import Error, Refused
from fhir_proposals.fhir.text import printable

# By title and folder. Each name is a module there that holds a click command called `command`.
SECTIONS = {
    ("The guide", "guide"): ("validate", "build", "diff"),
    ("Resources and packages", "resources"): ("fhirpath", "convert", "snapshot", "install"),
    ("Proposals", "proposals"): ("propose", "plan", "patch"),
    ("Review", "review"): (
        *("submit", "queue", "show", "revise", "approve", "reject", "withdraw", "assign"),
        *("apply", "settle", "sweep", "stats"),
    ),
    ("Servers and conformance", "servers"): ("serve", "host", "mcp", "probe", "conform"),
}
_FOLDERS = {name: folder for (_, folder), names in SECTIONS.items() for name in names}
_IN_THE_EXTRA = (
    "anyio",
    "authlib",
    "httpx2",
    "joserfc",
    "mcp",
    "mcp_types",
    "starlette",
    "uvicorn",
)
_NEEDS_THE_EXTRA = """This command needs the extra `all`. Install it from where you installed this:
  a clone:    pip install ".[all]"
  a wheel:    pip install "WHEEL[all]"
  a git URL:  pip install "fhir-change-proposals[all] @ git+URL\""""


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_FOLDERS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _FOLDERS:
            return None
        module = import_module(f"{__package__}.{_FOLDERS[cmd_name]}.{cmd_name}")
        command: click.Command = module.command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for (title, _), names in SECTIONS.items():
            commands = {name: self.get_command(ctx, name) for name in names}
            with formatter.section(title):
                formatter.write_dl(
                    [(f"{n:8}", c.get_short_help_str(68)) for n, c in commands.items() if c]
                )

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Error as error:
            _say(str(error))
            ctx.exit(1 if isinstance(error, Refused) else 2)
        except BrokenPipeError:
            raise  # click ends quietly when the reader of our output has gone.
        except OSError as error:
            _say(f"{error.filename}: {error.strerror}." if error.filename else str(error))
        except ModuleNotFoundError as error:
            if (error.name or "").partition(".")[0] not in _IN_THE_EXTRA:
                raise
            _say(_NEEDS_THE_EXTRA)
        raise click.exceptions.Exit(2)


def _say(message: str) -> None:
    click.echo("error: " + "\n".join(map(printable, message.split("\n"))), err=True)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="fhir-change-proposals", prog_name="fhir-proposals")
def cli() -> None:
    """Change proposals for FHIR R4: build the guide, validate, plan, review and apply.

    Exits 0 for success, 1 for a finding, and 2 when a command could not run.
    """


def main() -> None:
    """Run the command line."""
    # FHIR is UTF-8, whatever the code page of a Windows pipe is.
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    # Parsed JSON has no cycles, and the default would scan it all again every 700 objects.
    gc.set_threshold(100_000)
    # Python would also scan everything as it exits, only to free what the system is about to.
    atexit.register(gc.freeze)
    cli(prog_name="fhir-proposals")
