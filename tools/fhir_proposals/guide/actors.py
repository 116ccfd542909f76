"""`actors.yaml` and `requirements/`: who conforms, and what each must do."""

import re
from collections.abc import Collection, Iterable

from fhir_proposals.guide.model import CORE_LEVEL, Actor, Requirement
from fhir_proposals.guide.source import Source

ACTOR_KEYS = ("title description must-support", "client server")
"""Those that an actor has, and those that it may have."""

_VERB = re.compile(r"\b(SHALL NOT|SHOULD NOT|SHALL|SHOULD|MAY)\b")
_STRONGEST_FIRST = ("SHALL", "SHALL NOT", "SHOULD", "SHOULD NOT", "MAY")


def read_actors(source: Source) -> dict[str, Actor]:
    """The actors, by id."""
    actors = {}
    for key, value in source.pairs():
        fields = value.fields(*ACTOR_KEYS)
        texts = (fields[name].text() for name in ("title", "description", "must-support"))
        actors[key.id()] = Actor(key.id(), *texts)
    return actors


def read_requirements(
    files: Iterable[Source], actors: Collection[str], levels: Collection[str]
) -> dict[str, Requirement]:
    """The requirements of several files. An id is `<topic>-<number>`, and never changes."""
    requirements: dict[str, Requirement] = {}
    for key, value in (pair for file in files for pair in file.pairs()):
        fields = value.fields("title actors sentence reason", "level")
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
            fields["level"].choice(levels, "level") if "level" in fields else CORE_LEVEL,
        )
    return requirements
