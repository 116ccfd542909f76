"""An upper bound on the work of Python's backtracking matcher, from a pattern's tree."""

from re import _compiler, _parser  # type: ignore[attr-defined]
from typing import Any

_CHARACTERS = ("LITERAL", "NOT_LITERAL", "ANY", "IN")
_REPEATS = ("MAX_REPEAT", "MIN_REPEAT")
_UNBOUNDED = (float("inf"), float("inf"))


def worst_case(tree: Any, length: int) -> float:
    """The most steps that a search of text this long can take."""
    flags = tree.state.flags
    ways, steps = _sequence(tree, length, flags)
    first = tuple(map(str, tree[0])) if len(tree) else ()
    anchored = first == ("AT", "AT_BEGINNING") and not flags & _parser.SRE_FLAG_MULTILINE
    return length + (steps + ways) * (1 if anchored else length)


def node_test(node: Any, flags: int) -> Any:
    """The `match` of a pattern that is just this one node."""
    state = _parser.State()
    state.flags = flags
    return _compiler.compile(_parser.SubPattern(state, [node])).match


def _sequence(nodes: Any, length: int, flags: int) -> tuple[float, float]:
    """The ways in which the nodes can match at one place, and the steps to try them all."""
    ways, steps = 1.0, 1.0
    for index, (operation, argument) in enumerate(nodes):
        own_ways, own_steps = _node(str(operation), argument, length, flags)
        if str(operation) in _REPEATS and _must_stop_at(
            argument[2], nodes[index + 1 : index + 2], flags
        ):
            own_ways, own_steps = 1, own_steps + own_ways
        ways, steps = ways * own_ways, steps + ways * max(own_steps, 1)
    return ways, steps


def _must_stop_at(body: Any, following: Any, flags: int) -> bool:
    """As in `[a-z]+/`, where giving back a character can never help."""
    if len(body) != 1 or not len(following) or flags & _parser.SRE_FLAG_IGNORECASE:
        return False
    operation, code = following[0]
    is_simple = str(body[0][0]) in _CHARACTERS and str(operation) == "LITERAL"
    return is_simple and node_test(body[0], flags)(chr(code)) is None


def _node(operation: str, argument: Any, length: int, flags: int) -> tuple[float, float]:
    if operation in (*_CHARACTERS, "AT"):
        return 1, 1 + (len(argument) // 16 if operation == "IN" else 0)
    if operation == "SUBPATTERN":
        _, added, removed, body = argument
        return _sequence(body, length, (flags | added) & ~removed)
    if operation in ("ASSERT", "ASSERT_NOT"):
        return 1, _sequence(argument[1], length, flags)[1] + 1
    if operation == "BRANCH":
        cases = [_sequence(branch, length, flags) for branch in argument[1]]
        return sum(ways for ways, _ in cases), sum(steps + 1 for _, steps in cases)
    if operation not in _REPEATS:
        return _UNBOUNDED
    least, most, body = argument
    rounds = min(most, least + length)
    ways, steps = _sequence(body, length, flags)
    if ways == 1:
        return rounds - least + 1, (rounds + 1) * (steps + 1)
    if rounds >= 8 or ways > 10**6:
        return _UNBOUNDED
    all_ways = (rounds + 1) * ways**rounds
    return all_ways, all_ways * (steps + 1)
