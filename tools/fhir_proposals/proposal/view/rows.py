"""The rows of a diff: each field's name, and its value before and after."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from fhir_proposals.fhir.jsonio import Resource, dumps
from fhir_proposals.fhir.lookup import objects, text
from fhir_proposals.proposal.changes import Change, Step, compare
from fhir_proposals.proposal.view.brief import EVENTS, event_words
from fhir_proposals.proposal.view.items import item_at
from fhir_proposals.proposal.view.model import Row
from fhir_proposals.proposal.view.quoting import look_alike, quoted_exactly, safe
from fhir_proposals.proposal.view.values import Wording
from fhir_proposals.proposal.words import capitalised, element_words, spaced

LEVEL = " \N{SINGLE RIGHT-POINTING ANGLE QUOTATION MARK} "
_INVISIBLE = "only spacing or invisible characters differ"
_NAMED_WHEN_WHOLE = ("Dosage", "Observation.component", "Extension")
_NAME = re.compile(r"[a-zA-Z][a-zA-Z0-9]*")
_WRAPPERS = ("doseAndRate", "repeat", "coding")
"""Structure that means nothing to a reader while there is only one of it."""


def rows_of(changes: Sequence[Change], wording: Wording) -> tuple[Row, ...]:
    """A row for every change. A concept's text that only repeats its coding is marked so."""
    rows = [_row(change, wording) for change in changes]
    for place, change in enumerate(changes):
        if change.steps[-1].key == "text" and (twin := _same_coding(changes, place)) is not None:
            rows[twin] = rows[twin]._replace(
                remark=_text_remark(changes[twin], change, rows[place])
            )
            rows[place] = rows[place]._replace(repeats=True)
    return tuple(rows)


def fields_of(value: Resource, wording: Wording, type_name: str = "") -> tuple[Row, ...]:
    """A row for every field of a record that is only being shown."""
    rows = rows_of(compare(None, value, wording.context.definitions, type_name), wording)
    return tuple(Row("keep", row.field, after=row.after, remark=row.remark) for row in shown(rows))


def shown(rows: Iterable[Row]) -> list[Row]:
    """The rows that a person is shown: all but those that another row's remark covers."""
    return [row for row in rows if not row.repeats]


def operation_rows(patch: Resource, wording: Wording) -> tuple[Row, ...]:
    """A row for each operation of a patch: what it does and where, and then with what."""
    rows = []
    for operation in objects(patch, "parameter"):
        said = [(str(p.get("name")), _part_words(p, wording)) for p in objects(operation, "part")]
        action = " ".join(words for name, words in said if name == "type")
        place = " ".join(words for name, words in said if name == "path")
        rest = [
            words if name == "value" else f"{safe(name)} {words}"
            for name, words in said
            if name not in ("type", "path")
        ]
        field = f"{capitalised(action)} {place}".replace("\n", "\\n")
        rows.append(Row("keep", field, after=", ".join(rest)))
    return tuple(rows)


def _part_words(part: Resource, wording: Wording) -> str:
    value = {key: item for key, item in part.items() if key != "name"}
    rows = fields_of(value, wording, "Parameters.parameter")
    if len(rows) == 1 and LEVEL not in rows[0].field:
        return rows[0].after
    return "; ".join(f"{row.field}: {row.after}" for row in rows)


def _row(change: Change, wording: Wording) -> Row:
    step = change.steps[-1]
    if change.kind == "move":
        was, now = (change.moved_from or 0) + 1, (step.position or 0) + 1
        return Row("move", _field(change, False), f"position {was}", f"position {now}")
    whole = isinstance(value := change.after or change.before, dict) and bool(value)
    before = "" if change.kind == "add" else _side(change.before, step, wording)
    after = "" if change.kind == "remove" else _side(change.after, step, wording)
    if (
        change.kind == "change"
        and "“" in before + after
        and type(change.before) is type(change.after)
    ):
        raw = wording._replace(quote=str)
        if look_alike(_side(change.before, step, raw), _side(change.after, step, raw)):
            exactly = wording._replace(quote=quoted_exactly)
            before, after = (_side(value, step, exactly) for value in (change.before, change.after))
            return Row("change", _field(change, whole), before, after, _INVISIBLE)
    if before == after:
        before, after = (
            safe(dumps(side, sort_keys=True)) for side in (change.before, change.after)
        )
    return Row(change.kind, _field(change, whole), before, after)


def _side(value: Any, step: Step, wording: Wording) -> str:
    if step.key == "when" and isinstance(value, str) and value in EVENTS:
        return f"{event_words(value)} ({value})"
    # A bare string under the key `reference` is a Reference that has other parts too.
    is_literal = step.key == "reference" and step.type == "string"
    return wording.value(value, "reference" if is_literal else step.type)


def _same_coding(changes: Sequence[Change], place: int) -> int | None:
    """Which earlier change is to a coding of this text's concept that reads as the text does."""
    change = changes[place]
    for earlier in reversed(range(place)):
        other = changes[earlier]
        if other.steps[:-1] != change.steps[:-1] or other.steps[-1].type != "Coding":
            break
        sides = ((other.before, change.before), (other.after, change.after))
        if other.kind == change.kind and all(
            said is None or (said and text(coding, "display").lower() == text(said).lower() != "")
            for coding, said in sides
        ):
            return earlier
    return None


def _text_remark(coding: Change, said: Change, row: Row) -> str:
    sides = ((coding.before, said.before), (coding.after, said.after))
    if all(text(coded, "display") == text(words) for coded, words in sides):
        return "same text"
    return f"text {' to '.join(filter(None, (row.before, row.after)))}".replace("\n", "\\n")


def _field(change: Change, whole: bool) -> str:
    """A field's name. No two fields of a resource share one."""
    words = []
    for depth, word, is_named in _step_words(change.steps, whole):
        name = item_at(change, depth).name if is_named else ""
        words.append(f"{word} ({name})" if name else word)
    return capitalised(LEVEL.join(words))


@lru_cache(maxsize=4096)
def _step_words(steps: tuple[Step, ...], whole: bool) -> list[tuple[int, str, bool]]:
    """Words for each step that needs any, and whether its item needs a name too.

    A value that is shown `whole` makes its type evident.
    """
    words = []
    for depth, step in enumerate(steps):
        following = steps[depth + 1].name if depth + 1 < len(steps) else None
        evident = whole and following is None
        inside = following not in (None, "id", "extension")
        if not (step.name in _WRAPPERS and step.type and not step.siblings and (evident or inside)):
            # A whole item's own rows say what it is, unless they are mere numbers.
            obvious = step.type not in _NAMED_WHEN_WHOLE and any(
                s.whole for s in steps[: depth + 1]
            )
            words.append(
                (depth, _step_word(step, evident), not obvious and step.position is not None)
            )
    return words or [(len(steps) - 1, _step_word(steps[-1], whole), False)]


def _step_word(step: Step, evident: bool) -> str:
    if not step.type:
        word = step.key if _NAME.fullmatch(step.key) else safe(repr(step.key))
    else:
        word = "narrative" if step.type == "Narrative" else element_words(step.name)
    chosen = step.choice
    if chosen not in ("", "CodeableConcept") and not (
        evident and chosen in ("Quantity", "Reference")
    ):
        word += f" ({spaced(chosen)})"
    return f"{word} {step.position + 1}" if step.siblings and step.position is not None else word
