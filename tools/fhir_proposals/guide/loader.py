"""Read `ig/` into a `Guide`."""

import re
from collections.abc import Collection, Iterable
from dataclasses import asdict, fields, replace
from datetime import date
from pathlib import Path

from fhir_proposals.fhir.definitions import Definitions
from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.guide.about import About
from fhir_proposals.guide.actors import read_actors, read_requirements
from fhir_proposals.guide.capabilities import capability_statement
from fhir_proposals.guide.contents import implementation_guide, read_examples, read_pages
from fhir_proposals.guide.drift import read_guarded
from fhir_proposals.guide.elements import Names
from fhir_proposals.guide.model import Example, Guide
from fhir_proposals.guide.operations import read_operations
from fhir_proposals.guide.rules import ReadRule
from fhir_proposals.guide.source import Source, read_source
from fhir_proposals.guide.structures import (
    Structure,
    finish,
    profile_types,
    read_extension,
    read_profile,
)
from fhir_proposals.guide.terminology import (
    lifecycle_terms,
    read_codes,
    read_levels,
    read_lifecycle,
    read_refusals,
)

# The canonical is written into FHIRPath strings, searches, FSH and HTML, so it holds nothing that
# any of them would read as syntax.
_CANONICAL = re.compile(r"https?://[A-Za-z0-9.-]+(:\d+)?(/[A-Za-z0-9._~-]+)*")
_CANONICAL_FORM = "an http or https URL with a plain path and no query, such as https://host.org/ig"
_FEEDBACK = re.compile(r"(https?://|mailto:)[!-~]+")
_FEEDBACK_FORM = "an http, https or mailto: address"
_FORMS = {
    "canonical": (_CANONICAL.pattern, _CANONICAL_FORM),
    "written-canonical": (_CANONICAL.pattern, _CANONICAL_FORM),
    "feedback": (_FEEDBACK.pattern, _FEEDBACK_FORM),
    "package-id": (r"[a-z][a-z0-9-]*(\.[a-z][a-z0-9-]*)+", "lower-case words joined by dots"),
    "name": (r"[A-Z][A-Za-z0-9_]*", "one word that starts with a capital"),
    "version": (r"\d+\.\d+\.\d+(-[A-Za-z0-9.]+)?", "a version such as 1.2.0"),
    "status": ("draft|active|retired", "draft, active or retired"),
    "date": (r"\d{4}-\d\d-\d\d", "a date such as 2026-07-31"),
    "fhir-version": (r"4\.0\.1", "4.0.1"),
}
_ABOUT_KEYS = [field.name.replace("_", "-") for field in fields(About)]


def read_guide(
    folder: Path, base: Definitions, canonical: str | None, feedback: str | None
) -> Guide:
    """Read, check and generate everything."""
    required = [key for key in _ABOUT_KEYS if key != "feedback"]
    head = read_source(folder / "guide.yaml", {}).fields(
        " ".join(required) + " written-canonical profiles pages terms",
        "feedback retired-extensions",
    )
    about = _overridden(_about(head), canonical, feedback)
    terms = _terms(head["terms"], about)

    def source(name: str) -> Source:
        return read_source(folder / f"{name}.yaml", terms)

    actors_source = source("actors")
    actors = read_actors(actors_source)
    levels, level_codes = read_levels(source("levels"), about)
    refusals, refusal_codes = read_refusals(source("refusals"), about, base)
    files = sorted((folder / "requirements").glob("[!.]*.yaml"))
    requirements = read_requirements((read_source(file, terms) for file in files), actors, levels)
    lifecycle, states = read_lifecycle(source("lifecycle"), about, actors, base)
    codes = [*states, *read_codes(source("codes"), about), *level_codes, *refusal_codes]

    terms |= lifecycle_terms(lifecycle)
    names = Names(about, base, {}, (), {(r["resourceType"], r["id"]): r for r in codes})
    sources = _profile_sources(folder, head["profiles"], terms)
    names = names._replace(profiles=profile_types(sources, base))
    extensions = [read_extension(*pair, names) for pair in source("extensions").pairs()]
    names = names._replace(extensions=[extension.resource["id"] for extension in extensions])
    profiles = [read_profile(*pair, names) for pair in sources.items()]
    operations, operation_definitions = read_operations(source("operations"), names, levels)
    structures = [*profiles, *extensions]
    definitions = base.extended([*(s.resource for s in structures), *codes])
    artifacts = [
        *(finish(structure, definitions) for structure in structures),
        *operation_definitions,
        *sorted(codes, key=lambda resource: resource["resourceType"]),
        *(
            capability_statement(actors[key.id()], value, names, operations, requirements.values())
            for key, value in actors_source.pairs()
        ),
    ]

    stories, examples = read_examples(source("examples"), names.profiles, base)
    rules = _checked_rules(structures, requirements, examples)
    examples += [read.example for read in rules]
    pages = tuple(read_pages(head["pages"], folder / "pages"))
    _refuse_unlisted(folder.glob("pages/[!.]*.md"), [page.name for page in pages], head["pages"])
    retired = head["retired-extensions"].items() if "retired-extensions" in head else ()
    return Guide(
        **asdict(about),
        written_canonical=head["written-canonical"].text(),
        profiles=tuple(names.profiles),
        extensions=tuple(names.extensions),
        retired_extensions=tuple(name.id() for name in retired),
        rules={read.rule.id: read.rule for read in rules},
        requirements=requirements,
        actors=actors,
        levels=levels,
        operations=operations,
        refusals=refusals,
        base=base,
        lifecycle=lifecycle,
        guarded=read_guarded(source("guarded"), base),
        pages=pages,
        stories=stories,
        examples=tuple(examples),
        resources=(*artifacts, implementation_guide(about, artifacts, examples, pages)),
    )


def _about(head: dict[str, Source]) -> About:
    for key, (pattern, form) in _FORMS.items():
        if key in head and not re.fullmatch(pattern, head[key].text()):
            head[key].fail(f"The {key} must be {form}.")
    try:
        date.fromisoformat(head["date"].text())
    except ValueError:
        head["date"].fail("There is no such date.")
    return About(*(head[key].text() if key in head else "" for key in _ABOUT_KEYS))


def _overridden(about: About, canonical: str | None, feedback: str | None) -> About:
    if canonical is not None:
        if not _CANONICAL.fullmatch(canonical.rstrip("/")):
            raise CannotRun(f"The canonical must be {_CANONICAL_FORM}, not {canonical!r}.")
        about = replace(about, canonical=canonical.rstrip("/"))
    if feedback is not None:
        if not _FEEDBACK.fullmatch(feedback):
            raise CannotRun(f"The feedback must be {_FEEDBACK_FORM}, not {feedback!r}.")
        about = replace(about, feedback=feedback)
    return about


def _terms(source: Source, about: About) -> dict[str, str]:
    """The shared pieces of text. Each may use those before it."""
    terms = {"canonical": about.canonical}
    for key, value in source.pairs():
        terms[key.id()] = replace(value, terms=terms).text()
    return terms


def _profile_sources(folder: Path, listed: Source, terms: dict[str, str]) -> dict[str, Source]:
    files = {file.stem: file for file in (folder / "profiles").glob("[!.]*.yaml")}
    ids = [name.choice(files, "profile file") for name in listed.items()]
    _refuse_unlisted(files.values(), ids, listed)
    return {name: read_source(files[name], terms) for name in ids}


def _refuse_unlisted(files: Iterable[Path], names: Collection[str], listed: Source) -> None:
    """A file that its list forgets would be left out of the guide without a word."""
    for file in sorted(files):
        if file.stem not in names:
            listed.fail(f"The file {file} is not in this list.")


def _checked_rules(
    structures: Iterable[Structure], requirements: Collection[str], examples: Iterable[Example]
) -> list[ReadRule]:
    """Rules and requirements share one page, so no two may share an id."""
    rules = [read for structure in structures for read in structure.rules]
    taken = set(requirements)
    paths = [example.path for example in examples]
    for rule, example, source in rules:
        if rule.id in taken:
            source.fail(f"The id {rule.id} is already in use.")
        taken.add(rule.id)
        if example.given:
            source.known(example.given, paths, "example")
    return rules
