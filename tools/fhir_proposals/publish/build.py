"""Build the guide: generate, check, package, publish."""

import tempfile
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

from fhir_proposals.fhir.errors import CannotRun, Refused
from fhir_proposals.fhir.packages import read_package
from fhir_proposals.guide import Guide, load
from fhir_proposals.publish import output
from fhir_proposals.publish.archives import write_files
from fhir_proposals.publish.checks import Checked, check_artifacts, check_examples
from fhir_proposals.publish.compare import compare, label
from fhir_proposals.publish.package import package_bytes
from fhir_proposals.publish.site import render, try_it
from fhir_proposals.publish.site.content import Comparison, SiteContent
from fhir_proposals.publish.site.project import site_project
from fhir_proposals.publish.site.workbench import Workbench
from fhir_proposals.publish.source import SOURCE_FOLDERS, find_source

_PREVIOUS_RELEASE = "ig/previous-release.tgz"


class Built(NamedTuple):
    """What a build published."""

    out: Path
    artifacts: int
    examples: int
    pages: int
    notes: tuple[str, ...]
    """What was left out, and how to add it."""
    workbench: Workbench
    """Checks a resource as this build's try-it page does."""


def build(
    out: Path | str = "output",
    *,
    source: Path | str | None = None,
    canonical: str | None = None,
    feedback: str | None = None,
    previous: Path | str | None = None,
    pyodide: Path | str | None = None,
    markdown: Path | str | None = None,
    progress: Callable[[str], None] = lambda line: None,
) -> Built:
    """Publish the guide of `source`, a folder with `ig/`, `site/` and `examples/`, into `out`.

    `feedback` is the address for readers' comments, `previous` an earlier package to compare with,
    `pyodide` the folder of that npm package, and `markdown` a folder in which to keep what the site
    is rendered from. `progress` is given a line for each step.

    Raises `Refused` for a fault in the guide, else `CannotRun`. `out` is then unchanged.
    """
    out, source = Path(out), Path(source or find_source())
    folders = [source / name for name in SOURCE_FOLDERS]
    for folder in folders:
        if not folder.is_dir():
            raise CannotRun(f"The guide's source is incomplete: there is no folder {folder}.")
    output.check_destination(out, folders)
    if markdown:
        output.check_destination(Path(markdown), folders)
        output.check_apart(out, Path(markdown))
    runtime = try_it.find_pyodide(pyodide, source)
    if not previous and (source / _PREVIOUS_RELEASE).is_file():
        previous = source / _PREVIOUS_RELEASE
    earlier = read_package(previous) if previous else None

    def step(name: str) -> None:
        progress(f"[{perf_counter() - started:4.1f} s] {name}")

    started = perf_counter()
    with tempfile.TemporaryDirectory(prefix="fhir-proposals-") as scratch:
        project, site = Path(scratch, "project"), Path(scratch, "site")

        step(f"Generating the artifacts from {source / 'ig'}")
        guide = load(source / "ig", canonical, feedback)

        step(f"Validating {len(guide.resources)} artifacts and {len(guide.examples)} examples")
        verdicts = check_artifacts(guide)
        examples = check_examples(guide, source)

        step("Packaging")
        package = Path(scratch, "package.tgz")
        package.write_bytes(package_bytes(guide, source))
        comparison = None
        if earlier:
            comparison = Comparison(label(earlier), compare(earlier, read_package(package)))

        step("Writing the pages")
        content = SiteContent(guide, source, examples, verdicts, comparison, runtime)
        files = site_project(content) | {"docs/package.tgz": package.read_bytes()}
        write_files(project, files)

        # The renderer is a process of its own, so the second opinion can use another core.
        step("Rendering the site, and asking fhirpathpy and fhir.resources for a second opinion")
        with ThreadPoolExecutor(1) as pool:
            rendering = pool.submit(render.render, project, site, guide)
            _second_opinion(guide, examples)
        rendering.result()

        step("Checking every link")
        render.check_links(site, content)

        step(f"Publishing to {out}")
        if markdown:
            output.install(project, Path(markdown))
        output.install(site, out)
    pages = sum(name.endswith(".md") for name in files)
    notes = () if runtime else (try_it.HOW_TO_ADD_PYODIDE,)
    return Built(out, len(guide.resources), len(examples), pages, notes, content.workbench)


def _second_opinion(guide: Guide, examples: Mapping[str, Checked]) -> None:
    from fhir_proposals.publish.second_opinion import disagreements, model_errors

    resources = {path: checked.resource for path, checked in examples.items()}
    if faults := disagreements(guide, resources):
        raise Refused("\n".join(["fhirpathpy disagrees with our FHIRPath engine.", *faults]))
    if faults := model_errors(guide):
        raise Refused("\n".join(["fhir.resources rejects some generated artifacts.", *faults]))
