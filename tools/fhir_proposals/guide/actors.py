"""`actors.yaml` and `requirements/`: who conforms, and what each must do."""

import re
from collections.abc import Collection, Iterable, Mapping

from fhir_proposals.fhir.definitions import CORE_BASE, core
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.guide.about import About
from fhir_proposals.guide.model import Actor, Requirement
from fhir_proposals.guide.source import Source

_ACTOR_KEYS = "title description must-support mode resources"
_VERB = re.compile(r"\b(SHALL NOT|SHOULD NOT|SHALL|SHOULD|MAY)\b")
_STRONGEST_FIRST = ("SHALL", "SHALL NOT", "SHOULD", "SHOULD NOT", "MAY")
_EXPECTATIONS = ("SHALL", "SHOULD", "MAY")
_ON_A_TYPE = (
    "read",
    "vread",
    "update",
    "patch",
    "delete",
    "history-instance",
    "create",
    "search-type",
)
_ON_THE_SYSTEM = ("transaction", "batch")


def read_actors(source: Source) -> dict[str, Actor]:
    """The actors, by id."""
    actors = {}
    for key, value in source.pairs():
        fields = value.fields(_ACTOR_KEYS, "system")
        texts = (fields[name].text() for name in ("title", "description", "must-support"))
        actors[key.id()] = Actor(key.id(), *texts)
    return actors


def read_requirements(files: Iterable[Source], actors: Collection[str]) -> dict[str, Requirement]:
    """The requirements of several files. An id is `<topic>-<number>`, and never changes."""
    requirements: dict[str, Requirement] = {}
    for key, value in (pair for file in files for pair in file.pairs()):
        fields = value.fields("title actors sentence reason")
        topic, _, number = key.id().rpartition("-")
        if not topic or not number.isdigit():
            key.fail(f"A requirement's id is its topic and a number, not '{key.id()}'.")
        if key.id() in requirements:
            key.fail(f"The requirement {key.id()} is also in another file.")
        sentence = fields["sentence"].text()
        verbs = _VERB.findall(" ".join(sentence.split()))  # A no-break space must not lose a NOT.
        if not verbs:
            fields["sentence"].fail("A requirement says SHALL, SHOULD or MAY.")
        requirements[key.id()] = Requirement(
            key.id(),
            min(verbs, key=_STRONGEST_FIRST.index),
            tuple(actor.choice(actors, "actor") for actor in fields["actors"].items()),
            topic,
            fields["title"].text(),
            sentence,
            fields["reason"].text(),
        )
    return requirements


def capability_statement(
    actor: Actor,
    source: Source,
    about: About,
    profiles: Mapping[str, str],
    requirements: Iterable[Requirement],
) -> Resource:
    """What an actor needs from a FHIR server, or offers as one."""
    fields = source.fields(_ACTOR_KEYS, "system")
    own = (f"- **{r.id}** {r.sentence}" for r in requirements if actor.id in r.actors)
    rest = {
        "mode": fields["mode"].choice(("client", "server"), "mode"),
        "documentation": "\n".join((f"Must Support: {actor.must_support}", "", *own)),
        "resource": [
            _resource(key, value, about, profiles) for key, value in fields["resources"].pairs()
        ],
    }
    if "system" in fields:
        rest["interaction"] = _interactions(fields["system"], _ON_THE_SYSTEM)
    return {
        **about.header("CapabilityStatement", actor.id, actor.title, actor.description, "Actor"),
        "kind": "requirements",
        "fhirVersion": about.fhir_version,
        "format": ["json"],
        "implementationGuide": [about.url("ImplementationGuide", about.package_id)],
        "rest": [rest],
    }


def _resource(key: Source, value: Source, about: About, profiles: Mapping[str, str]) -> Resource:
    type_name = key.choice(core().resource_types, "resource")
    fields = value.fields("expectation documentation interactions", "search")
    supported = [about.url("StructureDefinition", p) for p, t in profiles.items() if t == type_name]
    known = core().search_parameters(type_name)
    searches = fields["search"].pairs() if "search" in fields else []
    resource = {
        **_expectation(fields["expectation"]),
        "type": type_name,
        "supportedProfile": supported,
        "documentation": fields["documentation"].text(),
        "interaction": _interactions(fields["interactions"], _ON_A_TYPE),
        "searchParam": [
            {
                **_expectation(verb),
                "name": name.choice(known, "search parameter"),
                "type": known[name.text()]["type"],
            }
            for name, verb in searches
        ],
    }
    return {name: member for name, member in resource.items() if member}


def _interactions(source: Source, allowed: Collection[str]) -> list[Resource]:
    return [
        {**_expectation(verb), "code": code.choice(allowed, "interaction")}
        for code, verb in source.pairs()
    ]


def _expectation(verb: Source) -> Resource:
    url = CORE_BASE + "capabilitystatement-expectation"
    return {"extension": [{"url": url, "valueCode": verb.choice(_EXPECTATIONS, "expectation")}]}
