"""`fhir-proposals build`."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from fhir_proposals.cli.options import port_option

_PATH = click.Path(path_type=Path)


@click.command("build")
@click.option(
    "--out",
    type=_PATH,
    default="output",
    show_default=True,
    metavar="DIR",
    help="Where to publish.",
)
@click.option("--canonical", metavar="URL", help="Publish under this canonical URL.")
@click.option("--feedback", metavar="URL", help="Where readers send comments: https: or mailto:.")
@click.option(
    "--previous", type=_PATH, metavar="PACKAGE", help="Show what changed since this package.tgz."
)
@click.option(
    "--pyodide",
    type=_PATH,
    metavar="DIR",
    envvar="FHIR_PROPOSALS_PYODIDE",
    help="The pyodide npm package, for the try-it page.  [default: node_modules/pyodide]",
)
@click.option(
    "--markdown", type=_PATH, metavar="DIR", help="Also keep the site's Markdown and mkdocs.yml."
)
@click.option("--serve", is_flag=True, help="Serve the site on loopback and rebuild on change.")
@port_option(8000, "For --serve.")
def command(out: Path, serve: bool, port: int, **options: Any) -> None:
    """Check every example, and write the guide's package and site.

    In a checkout it builds that checkout's guide, and elsewhere the bundled one.
    """
    from fhir_proposals.publish.build import Built, build
    from fhir_proposals.publish.source import find_source

    say = partial(click.echo, err=True)
    source = find_source()

    def run() -> Built:
        built = build(out, source=source, progress=say, **options)
        for note in () if serve else built.notes:
            say(f"note: {note}")
        click.echo(
            f"Built {built.artifacts} artifacts, {built.examples} examples and "
            f"{built.pages} pages. Open {out / 'index.html'}"
        )
        return built

    built = run()
    if serve:
        from fhir_proposals.publish.preview import preview

        preview(built, source, run, port=port, say=say)
