"""A backtracking matcher that remembers where it has been, so that its time is linear.

It runs the tree that Python's own parser makes, and leaves single characters to `re`.
"""

from collections.abc import Iterator
from re import _parser  # type: ignore[attr-defined]
from typing import Any

from fhir_proposals.fhir.fhirpath.environment import Environment
from fhir_proposals.fhir.fhirpath.errors import FhirPathError, FhirPathLimitError
from fhir_proposals.fhir.fhirpath.regex.cost import node_test

_MOST_INSTRUCTIONS = 20_000
_BATCH = 1000

# An instruction is one of these, with two operands.
_CHARACTER, _FORK, _JUMP, _MARK, _ANCHOR, _LOOK, _ATOMIC, _SAME_AS, _DONE = range(9)

Program = list[tuple[int, Any, Any]]
Marks = tuple[int, ...]


class Matcher:
    """A compiled pattern."""

    def __init__(self, tree: Any):
        self._state = tree.state
        self._size = 0
        self._tests: dict[tuple[int, int], Any] = {}
        # What a back-reference matches depends on the way taken, so places cannot be skipped.
        self._refers_back = False
        self._program = self._compile(tree, tree.state.flags)

    def _compile(self, sequence: Any, flags: int) -> Program:
        program: Program = []
        self._emit(sequence, flags, program)
        return [*program, (_DONE, None, None)]

    def _emit(self, sequence: Any, flags: int, program: Program) -> None:
        self._size += 1 + len(sequence)
        if self._size > _MOST_INSTRUCTIONS:
            raise FhirPathLimitError("The regular expression repeats too much to run safely.")
        for node in sequence:
            operation, argument = str(node[0]), node[1]
            if operation in ("LITERAL", "NOT_LITERAL", "ANY", "IN", "AT"):
                kind = _ANCHOR if operation == "AT" else _CHARACTER
                program.append((kind, self._test(node, flags), None))
            elif operation == "SUBPATTERN":
                group, added, removed, body = argument
                program += [(_MARK, 2 * group, None)] if group else []
                self._emit(body, (flags | added) & ~removed, program)
                program += [(_MARK, 2 * group + 1, None)] if group else []
            elif operation == "BRANCH":
                self._emit_branches(argument[1], flags, program)
            elif operation in ("MAX_REPEAT", "MIN_REPEAT"):
                self._emit_repeat(argument, operation == "MAX_REPEAT", flags, program)
            elif operation in ("ATOMIC_GROUP", "POSSESSIVE_REPEAT"):
                body = argument if operation == "ATOMIC_GROUP" else [("MAX_REPEAT", argument)]
                program.append((_ATOMIC, self._compile(body, flags), None))
            elif operation in ("ASSERT", "ASSERT_NOT"):
                direction, body = argument
                behind = body.getwidth()[0] if direction < 0 else 0
                program.append((_LOOK, self._compile(body, flags), (behind, operation == "ASSERT")))
            elif operation == "GROUPREF":
                self._refers_back = True
                program.append((_SAME_AS, 2 * argument, flags & _parser.SRE_FLAG_IGNORECASE))
            elif operation == "FAILURE":
                program.append((_ANCHOR, lambda text, at: None, None))
            else:
                raise FhirPathError("A condition in a regular expression is not supported.")

    def _test(self, node: Any, flags: int) -> Any:
        key = (id(node), flags)
        if key not in self._tests:
            self._tests[key] = node_test(node, flags)
        return self._tests[key]

    def _emit_branches(self, branches: Any, flags: int, program: Program) -> None:
        exits = []
        for branch in branches[:-1]:
            fork = _reserve(program)
            self._emit(branch, flags, program)
            exits.append(_reserve(program))
            program[fork] = (_FORK, fork + 1, len(program))
        self._emit(branches[-1], flags, program)
        for at in exits:
            program[at] = (_JUMP, len(program), None)

    def _emit_repeat(self, repeat: Any, greedy: bool, flags: int, program: Program) -> None:
        least, most, body = repeat
        endless = most == _parser.MAXREPEAT
        for _ in range(least):
            self._emit(body, flags, program)
        forks = []
        for _ in range(1 if endless else most - least):
            forks.append(_reserve(program))
            self._emit(body, flags, program)
        if endless:
            program.append((_JUMP, forks[0], None))
        end = len(program)
        for at in forks:
            program[at] = (_FORK, at + 1, end) if greedy else (_FORK, end, at + 1)

    def find(self, text: str, env: Environment, *, whole: bool) -> Iterator[list[tuple[int, int]]]:
        """The spans of each match and its groups, from left to right."""
        unset = (-1,) * (2 * self._state.groups)
        start, tried = 0, set[Any]()
        while start <= (0 if whole else len(text)):
            found = self._run(self._program, text, start, unset, tried, env, whole)
            if found is None:
                start += 1
                continue
            end, marks = found
            yield [(start, end), *zip(marks[2::2], marks[3::2], strict=True)]
            start, tried = max(end, start + 1), set()

    def _run(
        self,
        program: Program,
        text: str,
        start: int,
        marks: Marks,
        tried: set[Any],
        env: Environment,
        whole: bool = False,
    ) -> tuple[int, Marks] | None:
        """Where the first match from `start` ends, with the marks of its groups."""
        pending, steps, width = [(0, start, marks)], 0, len(program)
        while pending:
            counter, at, marks = pending.pop()
            while True:
                steps += 1
                if steps > _BATCH:
                    env.spend(steps // 2)
                    steps = 0
                kind, first, second = program[counter]
                counter += 1
                if kind == _CHARACTER:
                    if not first(text, at):
                        break
                    at += 1
                elif kind == _FORK:
                    place = (counter, at, marks) if self._refers_back else at * width + counter
                    if place in tried:
                        break
                    tried.add(place)
                    pending.append((second, at, marks))
                    counter = first
                elif kind == _JUMP:
                    counter = first
                elif kind == _MARK:
                    steps += len(marks) >> 2
                    marks = (*marks[:first], at, *marks[first + 1 :])
                elif kind == _DONE:
                    if whole and at != len(text):
                        break
                    env.spend(1 + steps // 2)
                    return at, marks
                elif moved := self._rare(kind, first, second, text, at, marks, env):
                    at, marks = moved
                else:
                    break
        env.spend(1 + steps // 2)
        return None

    def _rare(
        self, kind: int, first: Any, second: Any, text: str, at: int, marks: Marks, env: Environment
    ) -> tuple[int, Marks] | None:
        """Run an instruction that is kept out of the main loop."""
        if kind == _ANCHOR:
            return (at, marks) if first(text, at) else None
        if kind == _ATOMIC:
            return self._run(first, text, at, marks, set(), env)
        if kind == _LOOK:
            behind, wanted = second
            found = self._run(first, text, at - behind, marks, set(), env) if at >= behind else None
            return (at, found[1] if found else marks) if bool(found) is wanted else None
        earlier = text[marks[first] : marks[first + 1]]
        here = text[at : at + len(earlier)]
        env.spend_text(16 + len(earlier))
        same = here.lower() == earlier.lower() if second else here == earlier
        return (at + len(earlier), marks) if same and marks[first + 1] >= 0 else None


def _reserve(program: Program) -> int:
    """Hold a place for an instruction whose target is not known yet."""
    program.append((_DONE, None, None))
    return len(program) - 1
