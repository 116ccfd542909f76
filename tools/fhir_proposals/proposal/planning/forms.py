"""Find the Questionnaire that a response answers, or the Measure of a report, in the chart."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from urllib.parse import urlencode

from fhir_proposals.fhir.definitions import CORE_BASE
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import extension_values, member, objects, text, texts
from fhir_proposals.proposal.model import EntryPlan
from fhir_proposals.proposal.planning.reading import Reading
from fhir_proposals.proposal.planning.standards import Standards

# By the type of a record: the element that names its form, and the form's type.
_FORM_OF = {
    "QuestionnaireResponse": ("questionnaire", "Questionnaire"),
    "MeasureReport": ("measure", "Measure"),
}
_MOST_IMPORTS = 3
"""How far value sets are followed into one another. Each step is a request."""

Wanted = tuple[str, str]
"""A type and a canonical URL."""


def with_forms(
    entries: Sequence[EntryPlan], standards: Standards, reading: Reading
) -> tuple[Sequence[EntryPlan], Standards]:
    """Standards that include the forms which these entries fill in, and the entries to check anew.

    A loaded package's form comes first, then the chart's, then one that the proposal creates.
    The value sets of its questions are found in the same way.
    """
    known = standards.context.definitions
    filled = [r for e in entries if e.type in _FORM_OF for r in (e.basis, e.proposed) if r]
    named = _forms_named(filled)
    created = [e.proposed for e in entries if e.method == "POST" and e.proposed]
    found = _find([each for each in named if not known.resource(*each)], created, reading)
    latest = [*filled, *found, *(known.resource(*each) for each in named)]
    asked: set[str] = set()
    for _ in range(_MOST_IMPORTS):
        urls = {canonical.partition("|")[0] for canonical in _value_sets_in(latest)} - asked
        asked |= urls
        # No value set of the chart's may take the place of one that a profile is bound to.
        wanted = [("ValueSet", url) for url in sorted(urls) if not known.resource("ValueSet", url)]
        latest = [*_find(wanted, created, reading)]
        found += filter(None, latest)
    if not found:
        return entries, standards
    # The proposal was validated without the forms, and said so of each new record.
    rechecked = [_for_recheck(e) if e.type in _FORM_OF and e.proposed else e for e in entries]
    return rechecked, standards.extended(found, recheck=_FORM_OF)


def _find(wanted: list[Wanted], created: list[Resource], reading: Reading) -> list[Resource]:
    urls = [(kind, canonical.partition("|")[0]) for kind, canonical in wanted]
    stored = _in_chart(urls, reading) if urls else []
    taken = {form.get("url") for form in stored}
    return stored + [
        r for r in created if (r["resourceType"], r.get("url")) in urls and r["url"] not in taken
    ]


def _value_sets_in(holders: Iterable[Resource | None]) -> Iterator[str]:
    """Those that questions take their answers and units from, and those that value sets import."""
    for holder in holders:
        named = [text(holder, "answerValueSet"), *texts(holder, "valueSet")]
        named += map(str, extension_values(holder, CORE_BASE + "questionnaire-unitValueSet"))
        yield from (url for url in named if url and not url.startswith("#"))
        yield from _value_sets_in([*objects(holder, "item"), *objects(holder, "contained")])
        for key in ("include", "exclude"):
            yield from _value_sets_in(objects(member(holder, "compose"), key))


def _forms_named(records: Iterable[Resource]) -> list[Wanted]:
    found = []
    for record in records:
        key, kind = _FORM_OF.get(text(record, "resourceType"), ("", ""))
        if (canonical := text(record, key)) and not canonical.startswith("#"):
            found.append((kind, canonical))
    return list(dict.fromkeys(found))


def _in_chart(urls: list[Wanted], reading: Reading) -> list[Resource]:
    """Every version of each form. Many systems name one by its address, and not by its `url`."""
    queries = (f"{kind}?{urlencode({'url': url})}" for kind, url in urls)
    matches = (form for forms in reading.search(queries, optional=True).values() for form in forms)
    # A server that does not know the parameter may return all that it has.
    found = [form for form in matches if (form["resourceType"], form.get("url")) in urls]
    named = {form["url"] for form in found}
    addresses = [
        url
        for kind, url in urls
        if url not in named and reading.localised(url).startswith(f"{kind}/")
    ]
    reading.read(addresses)
    return found + [{**form, "url": url} for url in addresses if (form := reading.records.get(url))]


def _for_recheck(entry: EntryPlan) -> EntryPlan:
    return replace(entry, issues=tuple(i for i in entry.issues if i.rule != "definition-unknown"))
