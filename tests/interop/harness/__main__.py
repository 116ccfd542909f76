"""The outside tools from a shell: `python -m tests.interop.harness --help`."""

import signal
import sys
import tempfile
from pathlib import Path

import click

from tests.interop.harness import hl7, installed, servers
from tests.interop.harness.sushi import run_sushi

EXISTING = click.Path(exists=True, path_type=Path)
SERVERS = {
    "hapi": (servers.HAPI_VARIABLE, servers.hapi_command),
    "medplum": (servers.MEDPLUM_VARIABLE, servers.medplum_command),
    "hl7": (hl7.HL7_VARIABLE, lambda: [*hl7.hl7_command(), "--listen"]),
}


@click.group()
def main():
    """Run the outside tools that tests/interop/install has installed."""


@main.command()
@click.argument("files", nargs=-1, required=True, type=EXISTING)
@click.option("--profile", "profiles", multiple=True, help="A profile's canonical URL.")
@click.option("--ig", "igs", multiple=True, type=EXISTING, help="A package, folder or resource.")
@click.option("--example-urls", is_flag=True, help="Allow URLs on example domains.")
def validate(files, profiles, igs, example_urls):
    """Judge files with HL7's validator."""
    all_valid = True
    with hl7.hl7_validator() as validator:
        for file in files:
            judgement = validator.validate(file, profiles, igs, example_urls)
            all_valid &= judgement.valid
            click.echo(f"{file}: {'valid' if judgement.valid else 'invalid'}")
            for message in judgement.messages:
                click.echo(f"  {message}")
    sys.exit(0 if all_valid else 1)


@main.command()
@click.argument("tool", type=click.Choice(list(SERVERS)))
def serve(tool):
    """Keep a tool running, and print the variable that makes the tests use it."""
    variable, command = SERVERS[tool]
    with servers.started(command()) as address:
        click.echo(f"export {variable}={address}")
        signal.pause()


@main.command()
@click.argument("project", type=EXISTING, default=installed.REPOSITORY)
def sushi(project):
    """Compile a project with SUSHI, and print what it says."""
    with tempfile.TemporaryDirectory() as scratch:
        compiled = run_sushi(project, Path(scratch))
    click.echo(compiled.log)
    sys.exit(1 if compiled.errors else 0)


main()
