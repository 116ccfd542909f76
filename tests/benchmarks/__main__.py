"""Run each `bench_<name>.py` and print one Markdown table."""

import compileall
from importlib import import_module
from pathlib import Path

import click

import fhir_proposals
from tests.benchmarks.measure import Row

NAMES = sorted(
    file.stem.removeprefix("bench_") for file in Path(__file__).parent.glob("bench_*.py")
)
COLUMNS = ("Work", "Ours", "Peer", "Peer's time", "Peer / ours", "Target", "Note")


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def cells(row: Row) -> tuple[str, ...]:
    theirs = ratio = target = ""
    if row.peer_seconds is not None:
        times = row.peer_seconds / row.ours_seconds
        theirs, ratio = duration(row.peer_seconds), f"{times:.2f}"
        if row.target is not None:
            target = f"{row.target:g}, {'met' if times >= row.target else 'missed'}"
    return row.work, duration(row.ours_seconds), row.peer, theirs, ratio, target, row.note


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(NAMES))
def main(names):
    """Run the named benchmarks, or all. Peers come from tests/interop/install."""
    # pip does this on installing. A checkout may have no bytecode, and would compile at each start.
    compileall.compile_dir(Path(fhir_proposals.__file__).parent, quiet=1)
    click.echo(f"| {' | '.join(COLUMNS)} |\n{'|---' * len(COLUMNS)}|")
    for name in names or NAMES:
        for row in import_module(f"tests.benchmarks.bench_{name}").run():
            click.echo(f"| {' | '.join(cells(row))} |")


main()
