"""`fhir-proposals install`."""

import click


@click.command("install")
@click.argument("packages", nargs=-1, required=True, metavar="PACKAGE...")
@click.option(
    "--registry",
    "registries",
    multiple=True,
    metavar="URL",
    envvar="FHIR_REGISTRY",
    show_envvar=True,
    help="Ask this registry and not packages.fhir.org and packages2.fhir.org. May be repeated.",
)
def command(packages: tuple[str, ...], registries: tuple[str, ...]) -> None:
    """Download packages and their dependencies into ~/.fhir/packages.

    A PACKAGE is name#version, a name for its latest version, or the path of a package.tgz. No other
    command downloads a package.
    """
    from fhir_proposals.fhir.text import visible
    from fhir_proposals.store.installing import FHIR_REGISTRIES, install

    install(packages, registries or FHIR_REGISTRIES, lambda line: click.echo(visible(line)))
