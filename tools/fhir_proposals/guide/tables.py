"""The tables that pages include with `<!-- include: table NAME -->`, as Markdown."""

from collections.abc import Callable, Iterable, Sequence

from fhir_proposals.guide.model import Guide


def markdown_table(heads: Sequence[str], rows: Iterable[Iterable[str]]) -> str:
    """A table whose cells are Markdown."""
    lines = (heads, ["---"] * len(heads), *rows)
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _codes(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _guarded(guide: Guide) -> str:
    rows = {"Each type that has them": guide.guarded.every_type, **guide.guarded.by_type}
    return markdown_table(("In", "Guarded"), ((key, _codes(row)) for key, row in rows.items()))


def _vouching(guide: Guide) -> str:
    rows = (
        (resource_type or "Any type", f"`{element}`", _codes(values) or "Anything else")
        for element, resource_type, values in guide.guarded.vouching
    )
    return markdown_table(("In", "The patch changes", "To"), rows)


TABLES: dict[str, Callable[[Guide], str]] = {"guarded": _guarded, "vouching": _vouching}
