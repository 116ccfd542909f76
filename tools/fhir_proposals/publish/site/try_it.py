"""The files of the try-it page: Pyodide, and this project's Python for it to run."""

from importlib.metadata import distribution
from importlib.util import find_spec
from pathlib import Path

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.guide.compact import COMPACT_FILE, compact_text
from fhir_proposals.publish.archives import files_under, zip_bytes
from fhir_proposals.publish.site.content import SiteContent

HOW_TO_ADD_PYODIDE = (
    "The try-it page works under `build --serve`. For it to work on a published site too, run "
    "`npm install --no-save pyodide` and build again."
)
PREVIEW_FLAG = "try-it/previewing.json"
"""Tells a page without Pyodide whether its server checks resources. Only the preview says true."""

_RUNTIME = ("pyodide.mjs", "pyodide.asm.wasm", "pyodide-lock.json", "python_stdlib.zip")
_LIBRARIES = {"yaml": "pyyaml", "jinja2": "jinja2", "markupsafe": "markupsafe"}
_PACKAGES = ("fhir", "guide", "proposal")
_MODULES = (
    "__init__",
    "_exports",
    "publish/__init__",
    "publish/site/__init__",
    "publish/site/workbench",
)


def find_pyodide(named: Path | str | None, source: Path) -> Path | None:
    """The folder of the `pyodide` npm package. One that is named must be complete."""
    usual = [folder / "node_modules/pyodide" for folder in (Path.cwd(), source)]
    for folder in [Path(named)] if named else usual:
        missing = [name for name in _RUNTIME if not (folder / name).is_file()]
        if not missing:
            return folder
        if named:
            raise CannotRun(f"{named} is not the pyodide npm package: it has no {missing[0]}.")
    return None


def try_it_files(content: SiteContent) -> dict[str, bytes]:
    """What the page loads, by path in the site. Without Pyodide, only the flag."""
    if content.pyodide is None:
        return {PREVIEW_FLAG: b"false\n"}
    # The loader's other half is pyodide.asm.js or pyodide.asm.mjs, depending on the version.
    runtime = [*(content.pyodide / name for name in _RUNTIME), *content.pyodide.glob("*.asm.*js")]
    files = {f"try-it/pyodide/{path.name}": path.read_bytes() for path in runtime}
    return files | {"try-it/python.zip": zip_bytes(python_files(content))}


def python_files(content: SiteContent) -> dict[str, bytes]:
    """The code that validates and plans, the guide that is being published, and the chart."""
    home = Path(__file__).parents[2]
    files = {f"fhir_proposals/{name}.py": (home / f"{name}.py").read_bytes() for name in _MODULES}
    for name in _PACKAGES:
        files |= files_under(home / name, f"fhir_proposals/{name}/")
    files[f"fhir_proposals/guide/{COMPACT_FILE.name}"] = compact_text(content.guide).encode()
    files |= content.chart_files
    for module, project in _LIBRARIES.items():
        files |= _pure_python(module, project)
    return files


def _pure_python(module: str, project: str) -> dict[str, bytes]:
    """A library as it is installed, with its licence. Each works without its C extension."""
    spec = find_spec(module)
    assert spec is not None
    assert spec.origin is not None
    sources = Path(spec.origin).parent.glob("*.py")
    files = {f"{module}/{path.name}": path.read_bytes() for path in sources}
    for path in distribution(project).files or ():
        if path.name.upper().startswith("LICENSE"):
            files[f"{module}/{path.name}"] = path.read_binary()
    return files
