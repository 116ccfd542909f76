"""The guide as a FHIR package. The same source always gives the same bytes."""

import gzip
import io
import re
import tarfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from fhir_proposals.fhir.jsonio import Resource, dumps
from fhir_proposals.guide import Guide, home
from fhir_proposals.proposal.examples import read_examples
from fhir_proposals.publish.registry import published_at

_INDEXED = ("resourceType", "id", "url", "version", "kind", "type", "derivation")
_RULE_FIELDS = ("id", "severity", "profile", "context", "sentence", "reason", "hint", "expression")


def package_files(guide: Guide, root: Path | None = None) -> dict[str, bytes]:
    """The package's files by path, for a guide from `load`. `root` holds `ig/` and `examples/`."""
    examples = read_examples(guide, root)
    valid = [examples[example.path] for example in guide.examples if not example.breaks]
    files = {
        "package/package.json": _manifest(guide),
        **_folder("package", guide.resources),
        **_folder("package/example", valid),
        "package/other/requirements.json": _requirements(guide, root or home.root()),
    }
    return {path: (dumps(content, indent=2) + "\n").encode() for path, content in files.items()}


def package_bytes(guide: Guide, root: Path | None = None) -> bytes:
    """The content of `package.tgz`."""
    archive = io.BytesIO()
    with (
        gzip.GzipFile(fileobj=archive, mode="wb", mtime=0, compresslevel=6) as zipped,
        tarfile.open(fileobj=zipped, mode="w", format=tarfile.USTAR_FORMAT) as tar,
    ):
        for path, content in package_files(guide, root).items():
            member = tarfile.TarInfo(path)
            member.size = len(content)
            member.mtime = int(published_at(guide).timestamp())
            tar.addfile(member, io.BytesIO(content))
    return archive.getvalue()


def _manifest(guide: Guide) -> dict[str, Any]:
    return {
        "name": guide.package_id,
        "version": guide.version,
        "type": "IG",
        "title": guide.title,
        "description": guide.description,
        "author": guide.publisher,
        "license": guide.license,
        "canonical": guide.canonical,
        "url": guide.canonical,
        "date": guide.date.replace("-", "") + "000000",
        "fhirVersions": [guide.fhir_version],
        "dependencies": {"hl7.fhir.r4.core": guide.fhir_version},
        "directories": {"lib": "package", "example": "example"},
    }


def _folder(name: str, resources: Iterable[Resource]) -> dict[str, Any]:
    """A folder of resources, with the index that spares tools from opening each."""
    files = {f"{r['resourceType']}-{r['id']}.json": r for r in resources}
    index = [
        {"filename": file, **{k: r[k] for k in _INDEXED if isinstance(r.get(k), str)}}
        for file, r in files.items()
    ]
    return {
        f"{name}/.index.json": {"index-version": 2, "files": index},
        **{f"{name}/{file}": resource for file, resource in files.items()},
    }


def _requirements(guide: Guide, root: Path) -> dict[str, Any]:
    """What R4 has no resource for, so that tools can read it and versions can be compared."""
    return {
        "requirements": [requirement._asdict() for requirement in guide.requirements.values()],
        "rules": [{key: getattr(r, key) for key in _RULE_FIELDS} for r in guide.rules.values()],
        "transitions": [step._asdict() for step in guide.lifecycle.transitions],
        "pages": {
            page.name: _passages(guide, root / "ig/pages" / f"{page.name}.md")
            for page in guide.pages
            if page.section == "spec"
        },
    }


def _passages(guide: Guide, page: Path) -> list[str]:
    """A page's paragraphs, list items and table rows, however their lines are broken."""
    text = page.read_text(encoding="utf-8-sig").replace(guide.written_canonical, guide.canonical)
    passages = (" ".join(part.split()) for part in re.split(r"\n(?=\s*\n|[-|]|\d+\. )", text))
    return [passage for passage in passages if passage.strip("|-")]
