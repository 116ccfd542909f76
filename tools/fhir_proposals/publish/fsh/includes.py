"""What the pages' include markers stand for, in plain Markdown."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from fhir_proposals.fhir.jsonio import dumps
from fhir_proposals.guide import Guide, Requirement
from fhir_proposals.guide.tables import markdown_table, tables
from fhir_proposals.publish.includes import Include


def include(guide: Guide, page: str, named: Include) -> str:
    """The Markdown for one marker of a page."""
    match named:
        case ["requirements", requirements]:
            return "\n\n".join(
                f"**{_link(r.id)} {r.title}** ({_actors(guide, r)}). {r.sentence} *Why:* {r.reason}"
                for r in requirements
            )
        case ["rules", rules]:
            rows = ((_link(rule.id), rule.severity, rule.sentence) for rule in rules)
            return _table(("Rule", "Severity", "What it says"), rows)
        case ["checklist", actor]:
            own = (r for r in guide.requirements.values() if actor.id in r.actors)
            return "\n".join(f"- {_link(r.id)} {r.title} ({r.verb})" for r in own)
        case ["lifecycle-table"]:
            states = (
                (s.code, s.status, s.definition, ", ".join(guide.lifecycle.successors(s.code)))
                for s in guide.lifecycle.states.values()
            )
            return _table(("State", "Task.status", "Meaning", "Next"), states)
        case ["table", text]:
            return f"{text}{{:.grid}}"
        case ["codes", system]:
            codes = ((c["code"], c["display"], c["definition"]) for c in system["concept"])
            return _table(("Code", "Display", "Definition"), codes)
        case ["example", _, part, _]:
            return f"```json\n{dumps(part, indent=2)}\n```"
        case ["file", path, text]:
            return f"```{Path(path).suffix[1:]}\n{text.strip()}\n```"
        case ["diagram", name, _]:
            return f'![Diagram: {name}]({name}.svg){{:style="float:none;width:100%"}}'
        case ["plan", _]:
            return f"[See the plan on the project's site.]({guide.canonical}/{page}.html)"
    raise NotImplementedError(named[0])


def conformance(guide: Guide) -> str:
    """The clause, each rule, and each requirement, which is marked for the Publisher to list."""
    made = tables(guide)
    parts = [
        guide.conformance,
        f"## Levels {{#levels}}\n\n{made['levels']}{{:.grid}}",
        f"## Actors and Must Support {{#must-support}}\n\n{made['must-support']}{{:.grid}}",
        "## Rules {#rules}",
    ]
    parts += [
        f"### {rule.id} {{#{rule.id}}}\n\n"
        f"{rule.severity.title()}, on `{rule.context}` of {rule.profile}. {_text(rule.sentence)}"
        f"\n\n*Why:* {_text(rule.reason)}\n\n*Fix:* {_text(rule.hint)}"
        for rule in guide.rules.values()
    ]
    parts.append("## Requirements {#requirements}")
    parts += [
        f"### {r.id} {r.title} {{#{r.id}}}\n\n"
        f"§{r.id}^{','.join(r.actors)}:{_text(r.sentence)}§\n\n"
        f"*Level:* {guide.levels[r.level].title}. *Why:* {_text(r.reason)}"
        for r in guide.requirements.values()
    ]
    return "\n\n".join(parts) + "\n"


def _link(name: str) -> str:
    return f"[{name}](conformance.md#{name})"


def _actors(guide: Guide, requirement: Requirement) -> str:
    return ", ".join(guide.actors[actor].title for actor in requirement.actors)


def _text(plain: str) -> str:
    """Keep `<system>|<value>` from being read as tags in a table."""
    return plain.replace("<", "&lt;").replace("|", "&#124;")


def _table(heads: Sequence[str], rows: Iterable[Iterable[str]]) -> str:
    return markdown_table(heads, (map(_text, row) for row in rows)) + "{:.grid}"
