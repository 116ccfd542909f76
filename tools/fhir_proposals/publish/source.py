"""Which guide a command works on."""

import tempfile
from pathlib import Path

from fhir_proposals.fhir.packages import Package, read_package
from fhir_proposals.guide import load
from fhir_proposals.guide.home import root
from fhir_proposals.publish.package import package_bytes

SOURCE_FOLDERS = ("ig", "site", "examples")


def find_source() -> Path:
    """The checkout that the working folder is in, or else the bundled guide."""
    here = Path.cwd()
    checkouts = (folder for folder in (here, *here.parents) if (folder / "ig/guide.yaml").is_file())
    return next(checkouts, root())


def current_package() -> Package:
    """The package that a build would publish now."""
    source = find_source()
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "package.tgz")
        file.write_bytes(package_bytes(load(source / "ig"), source))
        return read_package(file)
