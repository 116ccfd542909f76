"""A copy of the guide's source that a test may change."""

import shutil

from fhir_proposals.publish.source import SOURCE_FOLDERS
from tests.conftest import ROOT


def copy_source(folder):
    for name in SOURCE_FOLDERS:
        shutil.copytree(ROOT / name, folder / name)
    return folder


def edit(file, old, new):
    text = file.read_text(encoding="utf-8")
    assert old in text
    file.write_text(text.replace(old, new, 1), encoding="utf-8")


def snapshot(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}
