"""Read what a policy's rules have in common: types, actions, paths and FHIRPath.

A name that matches nothing would make a rule do nothing, in silence. So every one is checked.
"""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from urllib.parse import unquote

from fhir_proposals.fhir.definitions import Definitions
from fhir_proposals.fhir.fhirpath import FhirPathError, Path, compile_path
from fhir_proposals.guide.source import Source
from fhir_proposals.proposal.changes import Names
from fhir_proposals.proposal.policy.model import ACTIONS, Scope, SearchRule

SCOPE_KEYS = "types actions paths when"
_NO_FOCUS = "'require' starts from %after, %before, %created, %updated, %originals or %deleted."
_PATH = re.compile(r"[A-Za-z][A-Za-z0-9]*(\.[a-z][A-Za-z0-9]*)*")
_PLACEHOLDER = re.compile(r"\{((?:'(?:\\.|[^'\\])*'|[^{}'])+)\}")
_PARAMETER = re.compile(rf"(?:{_PLACEHOLDER.pattern}|[^&])+")


def texts(source: Source) -> list[Source]:
    """A list of texts, or one text that stands for a list of one."""
    return [source] if isinstance(source.node.value, str) else source.items()


@dataclass(frozen=True)
class ScopeReader:
    """Reads scopes. Only our own policies, which a test checks, are read with `check` off."""

    definitions: Definitions
    check: bool = True

    def scope(self, rule: Source, fields: Mapping[str, Source]) -> Scope:
        """The `types`, `actions`, `paths` and `when` of a rule."""
        types = (
            frozenset(self._resource_type(each, each.text()) for each in texts(fields["types"]))
            if "types" in fields
            else None
        )
        paths = self.paths(fields["paths"], types) if "paths" in fields else ()
        if types is None and paths and all(for_type for for_type, _ in paths):
            types = frozenset(for_type for for_type, _ in paths)
        actions = texts(fields["actions"]) if "actions" in fields else ()
        return Scope(
            place=f"{rule.file.name}:{rule.node.start_mark.line + 1}",
            types=types,
            actions=frozenset([action.choice(ACTIONS, "action") for action in actions] or ACTIONS),
            paths=paths,
            when=self.expression(fields["when"], types) if "when" in fields else None,
        )

    def paths(self, source: Source, types: Collection[str] | None) -> tuple[tuple[str, Names], ...]:
        """Element paths, each with the type that it starts with, if it does."""
        return tuple(self._path(item, types) for item in texts(source))

    def _path(self, source: Source, types: Collection[str] | None) -> tuple[str, Names]:
        if not _PATH.fullmatch(source.text()):
            source.fail(
                f"'{source.text()}' is not an element path. Write names and dots only, such as"
                " dosageInstruction.doseAndRate. A path covers all that is under it, and"
                " conditions go in 'when'."
            )
        names = tuple(source.text().split("."))
        for_type = ""
        if names[0][0].isupper():
            for_type = self._resource_type(source, names[0])
            names = names[1:]
            if types is not None and for_type not in types:
                source.fail(f"{for_type} is not one of this rule's types.")
        if not self.check:
            return for_type, names
        for type_name in [for_type] if for_type else sorted(types or ()):
            self._require_path(source, type_name, names)
        if not (
            for_type
            or types
            or any(self._has_path(t, names) for t in self.definitions.resource_types)
        ):
            source.fail(f"No resource type has the element '{source.text()}'.")
        return for_type, names

    def expression(
        self,
        source: Source,
        types: Collection[str] | None,
        *,
        text: str = "",
        test: bool = True,
        has_focus: bool = True,
        own: Collection[str] = ("before", "after"),
        others: Collection[str] = (),
    ) -> Path:
        """The FHIRPath of a value, or of `text` in it. A `test` must answer true or false.

        `own` names the variables that are of the rule's type, and `others` the rest.
        """
        try:
            expression = compile_path(text or source.text(), self.definitions)
        except FhirPathError as error:
            source.fail(str(error))

        def fault(type_name: str) -> str:
            variables = dict.fromkeys(own, type_name) | dict.fromkeys(others)
            try:
                # `require` has no focus, so checking it on a type without elements finds slips.
                result = expression.check(type_name if has_focus else "boolean", variables)
            except FhirPathError as error:
                return str(error) if has_focus else f"{error} {_NO_FOCUS}"
            if test and result.types and not result.types & {"boolean", "System.Boolean"}:
                return "This must be true or false. Add a comparison, or .exists()."
            return ""

        if self.check and types:
            for problem in filter(None, map(fault, sorted(types))):
                source.fail(problem)
        elif self.check and all(map(fault, sorted(self.definitions.resource_types))):
            source.fail(f"This fits no resource type. {fault('Observation')}")
        return expression

    def search(self, source: Source, scope: Scope, *, own_type: bool = False) -> SearchRule:
        """`Type?name=value&…`, where a value may hold `{FHIRPath}`."""
        name, _, query = source.text().partition("?")
        searched = self._resource_type(source, name)
        if own_type and scope.types != frozenset({searched}):
            source.fail(f"A duplicate is of the same type, so 'types' must be [{searched}].")
        parameters = []
        for pair in _PARAMETER.finditer(query):
            key, _, value = (part.strip() for part in pair[0].partition("="))
            if self.check:
                known = self.definitions.search_parameters(searched)
                source.known(re.split("[:.]", key)[0], known, f"{searched} search parameter")
            pieces = _PLACEHOLDER.split(value)
            if not value or any("{" in piece or "}" in piece for piece in pieces[::2]):
                source.fail(f"'{key}' needs a value: text, or FHIRPath between {{ and }}.")
            parts = [
                self.expression(source, scope.types, text=piece, test=False, others=("patient",))
                if place % 2
                else unquote(piece)
                for place, piece in enumerate(pieces)
            ]
            parameters.append((key, tuple(part for part in parts if part != "")))
        if not any(isinstance(part, Path) for _, parts in parameters for part in parts):
            source.fail("This would search every patient. Add one, as in subject={%patient}.")
        return SearchRule(scope, searched, tuple(parameters))

    def _resource_type(self, source: Source, name: str) -> str:
        return source.known(name, sorted(self.definitions.resource_types), "resource type")

    def _children(self, type_names: Collection[str]) -> dict[str, list[str]]:
        children: dict[str, list[str]] = {}
        for definition in filter(None, map(self.definitions.type, type_names)):
            for name, child in definition.children.items():
                children.setdefault(name, []).extend(child.types)
        return children

    def _has_path(self, type_name: str, names: Names) -> bool:
        types = [type_name]
        for name in names:
            types = self._children(types).get(name, [])
        return bool(types)

    def _require_path(self, source: Source, type_name: str, names: Names) -> None:
        types = [type_name]
        for depth, name in enumerate(names):
            children = self._children(types)
            for definition in filter(None, map(self.definitions.type, types)):
                if name not in children and name in definition.keys:
                    source.fail(
                        f"Write '{definition.keys[name][0].name}' for '{name}', with no type."
                    )
            parent = ".".join((type_name, *names[:depth]))
            types = children[source.known(name, children, f"{parent} element")]
