"""The FHIRPath constraints of R4 and of profiles."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from fhir_proposals.fhir.definitions import CORE_BASE, Definitions, Type
from fhir_proposals.fhir.fhirpath import (
    Environment,
    FhirPathError,
    FhirPathUnavailable,
    Path,
    Screen,
    compile_path,
)
from fhir_proposals.fhir.issues import Severity
from fhir_proposals.fhir.lookup import extension_values, text
from fhir_proposals.fhir.validation.checks.expressions import environment
from fhir_proposals.fhir.validation.checks.presence import outcome
from fhir_proposals.fhir.validation.nodes import Node
from fhir_proposals.fhir.validation.run import Run
from fhir_proposals.fhir.validation.schema.elements import Element

# Checked in code, which is quicker or can say what exactly is wrong. Each is in the rule table.
_NATIVE = frozenset({"ele-1", "dom-3", "ref-1", "txt-1", "txt-2"})
# The same definition also forbids the comparator, so this would say it a second time.
_REDUNDANT = frozenset({"sqty-1"})
# R4 marks these as best practice. Nearly all data from real systems would draw the warning.
_ADVICE = frozenset({"dom-6", "con-3"})

# R4 published these so that they fail on sound data, or miss what their sentence forbids. `{}`
# stands for the published expression. HL7's validator corrects them to the same effect.
_CORRECTIONS = {
    "bdl-8": "fullUrl.exists() implies ({})",
    "obs-7": "({}) and (value.empty() or component.code.coding.where(system + '|' + code in "
    "%resource.code.coding.select(system + '|' + code)).empty())",
    "ras-2": "probability.exists() implies ({})",
    "rng-2": "iif(low.unit = high.unit, low.value <= high.value, {})",
    "vs-1": "$this is dateTime implies ({})",
    "que-7": "operator = 'exists' implies answer is boolean",
    "que-12": "enableWhen.count() > 1 implies enableBehavior.exists()",
    "tim-9": "offset.empty() or (when.exists() and "
    "when.all(($this in ('C' | 'CM' | 'CD' | 'CV')).not()))",
    "opd-3": "targetProfile.exists() implies (type = 'Reference' or type = 'canonical' or "
    "type.memberOf('http://hl7.org/fhir/ValueSet/resource-types'))",
}
# The same for expressions that have many keys, or that guides have copied: the second is US Core's.
_REPLACEMENTS = {
    "name.matches('[A-Z]([A-Za-z0-9_]){0,254}')": (
        "name.exists() implies name.matches('^[A-Z][A-Za-z0-9_]{0,254}$')"
    ),
    "telecom or endpoint": "telecom.exists() or endpoint.exists()",
}


class Invariant:
    """One constraint, parsed when it is first needed."""

    def __init__(
        self, constraint: Mapping[str, Any], is_r4: bool, definitions: Definitions
    ) -> None:
        self._definitions = definitions
        self.key: str = str(constraint.get("key", ""))
        is_advice = any(extension_values(constraint, CORE_BASE + "elementdefinition-bestpractice"))
        is_warning = is_advice or constraint.get("severity") == "warning"
        self.severity: Severity = "warning" if is_warning else "error"
        self.sentence: str = str(constraint.get("human", self.key))
        self.expression: str = constraint.get("expression", "")
        if self.expression in _REPLACEMENTS:
            self.expression = _REPLACEMENTS[self.expression]
        elif is_r4 and self.key in _CORRECTIONS:
            self.expression = _CORRECTIONS[self.key].replace("{}", self.expression)

    @cached_property
    def path(self) -> Path:
        """The expression. Raises `FhirPathError`."""
        return compile_path(self.expression, self._definitions, lenient=True)

    def holds_for(self, kind: Type, present: Container[str]) -> bool:
        """Whether having just these children satisfies this, whatever their values are."""
        try:
            return outcome(self.path.tree, present, kind.children) is True
        except FhirPathError:
            return False


class Invariants:
    """The invariants that are evaluated together on one value."""

    def __init__(self, members: tuple[Invariant, ...]) -> None:
        self._members = members
        self._subsets: dict[tuple[Invariant, ...], Invariants] = {}

    def undecided(self, kind: Type, present: Container[str]) -> "Invariants | None":
        """Those that having just these children does not satisfy."""
        left = tuple(each for each in self._members if not each.holds_for(kind, present))
        return self._subsets.setdefault(left, Invariants(left)) if left else None

    @cached_property
    def _doubtful(self) -> Callable[[Node, Environment], Sequence[int]]:
        try:
            return Screen([each.path for each in self._members]).doubtful
        except FhirPathError:
            return lambda node, env: range(len(self._members))

    def check(self, run: Run, node: Node, errors: int) -> None:
        """Evaluate these on a value. `errors` is the run's count from before it was walked."""
        env = run.scope.environment or environment(run)
        is_faulty = run.errors > errors
        for index in range(len(self._members)) if is_faulty else self._doubtful(node, env):
            invariant = self._members[index]
            try:
                result = invariant.path.truth(node, env)
            except FhirPathError as error:
                _report_failure(run, node, invariant, error, is_faulty)
                continue
            # No answer is a breach, as in HL7's validator, unless a reported error may be why.
            if result is False or (result is None and not is_faulty):
                hint = f"Make this true: {invariant.expression}"
                sentence = invariant.sentence
                run.add(invariant.severity, invariant.key, node, sentence, hint, "invariant")


def invariants_of(elements: Iterable[Element], definitions: Definitions) -> Invariants | None:
    """The invariants of some definitions, each once."""
    found: dict[tuple[str, str], Invariant] = {}
    of_base: set[tuple[str, str]] = set()
    for element in elements:
        for constraint in element.definition.get("constraint", ()):
            key, source = text(constraint, "key"), text(constraint, "source")
            is_r4 = (source or element.profile.url).startswith(CORE_BASE)
            # A snapshot repeats R4's invariants, perhaps with another release's expression. But a
            # profile may also give one of R4's keys, such as inv-1, to an invariant of its own.
            identity = (key, text(constraint, "human"))
            if identity in of_base:
                continue
            if element.profile.is_base:
                of_base.add(identity)
            if key not in _NATIVE | _REDUNDANT | _ADVICE:
                invariant = Invariant(constraint, is_r4 or key == "vs-1", definitions)
                found.setdefault((key, invariant.expression), invariant)
    return Invariants(tuple(found.values())) if found else None


def _report_failure(
    run: Run, node: Node, invariant: Invariant, error: FhirPathError, is_faulty: bool
) -> None:
    if not invariant.expression:
        run.report("unchecked", node, f"{invariant.key} has no FHIRPath: {invariant.sentence}")
    elif isinstance(error, FhirPathUnavailable):
        run.report("unchecked", node, f"{invariant.key} was not checked. {error.message}")
    elif not is_faulty:
        message = f"{invariant.key} could not be evaluated. {error.message}"
        run.report("invariant", node, message, error.hint, invariant.severity)
