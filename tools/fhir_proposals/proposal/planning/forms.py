"""Find the Questionnaire that a response answers, or the Measure of a report, in the chart."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from urllib.parse import urlencode

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import text
from fhir_proposals.proposal.model import EntryPlan
from fhir_proposals.proposal.planning.reading import Reading
from fhir_proposals.proposal.planning.standards import Standards

# By the type of a record: the element that names its form, and the form's type.
_FORM_OF = {
    "QuestionnaireResponse": ("questionnaire", "Questionnaire"),
    "MeasureReport": ("measure", "Measure"),
}

Wanted = tuple[str, str]
"""A type and a canonical URL."""


def with_forms(
    entries: Sequence[EntryPlan], standards: Standards, reading: Reading
) -> tuple[Sequence[EntryPlan], Standards]:
    """Standards that include the forms which these entries fill in, and the entries to check anew.

    A loaded package's form comes first, then the chart's, then one that the proposal creates.
    """
    known = standards.context.definitions
    records = (record for e in entries if e.type in _FORM_OF for record in (e.basis, e.proposed))
    wanted = [each for each in _forms_named(records) if not known.resource(*each)]
    if not wanted:
        return entries, standards
    urls = [(kind, canonical.partition("|")[0]) for kind, canonical in wanted]
    stored = _in_chart(urls, reading)
    taken = {form.get("url") for form in stored}
    created = [e.proposed for e in entries if e.method == "POST" and e.proposed]
    new = [
        r for r in created if (r["resourceType"], r.get("url")) in urls and r["url"] not in taken
    ]
    # The proposal was validated without the forms, and said so of each new record.
    rechecked = [_for_recheck(e) if e.type in _FORM_OF and e.proposed else e for e in entries]
    return rechecked, standards.extended([*stored, *new], recheck=_FORM_OF)


def _forms_named(records: Iterable[Resource | None]) -> list[Wanted]:
    found = []
    for record in filter(None, records):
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
