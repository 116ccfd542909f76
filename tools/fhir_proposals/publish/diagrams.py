"""Diagrams as inline SVG. They hold no colours: the style sheet paints them for each theme."""

import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape

from fhir_proposals.guide.lifecycle import Lifecycle
from fhir_proposals.guide.source import Source

Point = tuple[float, float]

_CHARACTER = 7  # The width allowed for one character, and below, the height of one line.
_LINE = 16
_CORNER = 9


def _svg(name: str, width: float, height: float, label: str, parts: Iterable[str]) -> str:
    return (
        f'<svg class="diagram diagram--{name}" viewBox="0 0 {width:g} {height:g}" '
        f'style="max-width:{width * 1.1:.0f}px;min-width:{width * 0.75:.0f}px" '
        f'role="img" aria-label="{escape(label)}">{"".join(parts)}</svg>'
    )


def _box(kind: str, x: float, y: float, width: float, height: float, radius: int = 6) -> str:
    size = f'x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}" rx="{radius}"'
    return f'<rect class="{kind}" {size}></rect>'


def _text(kind: str, x: float, y: float, text: str, anchor: str = "middle") -> str:
    place = f'x="{x:g}" y="{y:g}" text-anchor="{anchor}"'
    return f'<text class="{kind}" {place}>{escape(text)} </text>'


def _step(start: Point, toward: Point, distance: float) -> Point:
    """The point at `distance` from `start` along a horizontal or vertical line."""
    x, y = ((b > a) - (b < a) for a, b in zip(start, toward, strict=True))
    return start[0] + x * distance, start[1] + y * distance


def _arrow(kind: str, points: Sequence[Point]) -> str:
    """A line of horizontal and vertical pieces with round corners, and a head at its end."""
    path = "M{:g} {:g}".format(*points[0])
    for before, corner, after in zip(points, points[1:], points[2:], strict=False):
        enter, leave = _step(corner, before, _CORNER), _step(corner, after, _CORNER)
        path += "L{:g} {:g}Q{:g} {:g} {:g} {:g}".format(*enter, *corner, *leave)
    tip = points[-1]
    x, y = _step(tip, points[-2], 8)
    across = (4, 0) if x == tip[0] else (0, 4)
    head = (tip, (x - across[0], y - across[1]), (x + across[0], y + across[1]))
    return (
        f'<g class="arrow {kind}"><path d="{path}L{x:g} {y:g}"></path>'
        f'<polygon points="{" ".join(f"{a:g},{b:g}" for a, b in head)}"></polygon></g>'
    )


@dataclass(frozen=True)
class Stage:
    """States that share a `Task.status` and may move on alike, drawn as one box."""

    status: str
    states: tuple[str, ...]


@dataclass(frozen=True)
class Move:
    """An arrow from each state of one stage to `reached` in another, by the stages' rows."""

    source: int
    target: int
    reached: tuple[str, ...]


def lifecycle_graph(lifecycle: Lifecycle) -> tuple[list[Stage], list[Move]]:
    """The table in fewer arrows, which still say exactly the same. The main path comes first."""
    alike: dict[tuple[str, frozenset[str]], list[str]] = {}
    for code, state in lifecycle.states.items():
        alike.setdefault((state.status, frozenset(lifecycle.successors(code))), []).append(code)
    stages = [Stage(status, tuple(codes)) for (status, _), codes in alike.items()]

    def reached_in(source: Stage, target: Stage) -> tuple[str, ...]:
        return tuple(c for c in target.states if c in lifecycle.successors(source.states[0]))

    # Ends that many stages lead to go last, so that every arrow to them points down.
    def is_common_end(stage: Stage) -> bool:
        is_end = not lifecycle.successors(stage.states[0])
        return is_end and sum(bool(reached_in(other, stage)) for other in stages) > 1

    stages = sorted(stages, key=is_common_end)
    moves = [
        Move(row, other, reached)
        for row, source in enumerate(stages)
        for other, target in enumerate(stages)
        if (reached := reached_in(source, target))
    ]
    return stages, moves


def lifecycle_diagram(lifecycle: Lifecycle) -> str:
    """One column of stages. Arrows that skip ahead run on the right, those back on the left."""
    stages, moves = lifecycle_graph(lifecycle)
    height, pitch, margin, lane = 54, 78, 160, 22

    def pill(code: str) -> int:
        return len(code) * _CHARACTER + 30

    width = max(sum(pill(code) + 8 for code in stage.states) for stage in stages) + 16
    left, right, middle = margin, margin + width, margin + width / 2
    parts = []
    for row, stage in enumerate(stages):
        top = row * pitch + 2
        parts += [
            _box("stage", left, top, width, height),
            _text("caption", middle, top + 15, f"status: {stage.status}"),
        ]
        x = middle - (sum(pill(code) + 8 for code in stage.states) - 8) / 2
        for code in stage.states:
            kind = "state state--final" if lifecycle.states[code].final else "state"
            parts += [
                _box(kind, x, top + 23, pill(code), 24, 12),
                _text("label", x + pill(code) / 2, top + 39, code),
            ]
            x += pill(code) + 8

    # Arrows to one stage share a lane, and the longest lane lies outermost.
    def lanes(side: list[Move]) -> list[int]:
        longest_first = sorted(side, key=lambda move: -abs(move.target - move.source))
        return list(dict.fromkeys(move.target for move in longest_first))

    ahead = lanes([move for move in moves if move.target > move.source + 1])
    back = lanes([move for move in moves if move.target <= move.source])
    for move in moves:
        top, end = move.source * pitch + 2, move.target * pitch + 2
        partial = move.reached != stages[move.target].states
        label = f"to {' or '.join(move.reached)}" if partial else ""
        if move.target == move.source + 1:
            kind = f"lane{ahead.index(move.target)}" if move.target in ahead else "onward"
            parts.append(_arrow(kind, [(middle, top + height), (middle, end)]))
            place, anchor = (middle + 10, top + height + 15), "start"
        elif move.target > move.source:
            rank = ahead.index(move.target)
            x, y = right + margin - 30 - rank * lane * 2, top + 18 + min(rank, 2) * 14
            parts.append(
                _arrow(f"lane{rank}", [(right, y), (x, y), (x, end + 30), (right, end + 30)])
            )
            place, anchor = (right + 8, y - 6), "start"
        else:
            x, y = 14 + back.index(move.target) * lane, top + 44
            parts.append(_arrow("back", [(left, y), (x, y), (x, end + 14), (left, end + 14)]))
            place, anchor = (left - 8, y - 6), "end"
        if label:
            parts.append(_text("note", *place, label, anchor))
    spoken = " ".join(
        f"From {code} to {', '.join(lifecycle.successors(code))}."
        for code in lifecycle.states
        if lifecycle.successors(code)
    )
    size = width + 2 * margin, (len(stages) - 1) * pitch + height + 4
    return _svg("lifecycle", *size, f"The lifecycle of a proposal. {spoken}", parts)


def sequence_diagram(sequence: Source) -> str:
    """Draw one sequence of site/sequences.yaml, which describes the form."""
    fields = sequence.fields("title participants steps")
    names = [name.text() for name in fields["participants"].items()]
    column = 156
    width = column * len(names)
    centre = {name: column * (index + 0.5) for index, name in enumerate(names)}
    parts, spoken, y = [], [], 48
    for item in fields["steps"].items():
        step = item.fields("text", "from to line")
        text = step["text"].text()
        if "from" not in step:
            parts += [_box("stage", 4, y, width - 8, 26), _text("caption", width / 2, y + 17, text)]
            spoken.append(f"{text}.")
            y += 38
            continue
        source = step["from"].choice(names, "participant")
        target = step["to"].choice(names, "participant") if "to" in step else source
        line = step["line"].choice(("solid", "dashed"), "line") if "line" in step else "solid"
        start, end = centre[source], centre[target]
        room = abs(end - start) or column
        lines = textwrap.wrap(text, int((room - 8) / _CHARACTER))
        middle, tall = (start + end) / 2, len(lines) * _LINE
        if source == target:
            parts.append(_box("action", middle - room / 2 + 2, y, room - 4, tall + 10))
        parts += [
            _text("message", middle, y + (number + 1) * _LINE, words)
            for number, words in enumerate(lines)
        ]
        if source != target:
            level = y + tall + 8
            parts.append(
                _arrow("reply" if line == "dashed" else "onward", [(start, level), (end, level)])
            )
        spoken.append(f"{source}{'' if source == target else f' to {target}'}: {text}.")
        y += tall + 20
    lifelines = [
        f'<path class="lifeline" d="M{x:g} 34V{y}"></path>'
        + _box("state", x - 62, 2, 124, 32)
        + _text("label", x, 23, name)
        for name, x in centre.items()
    ]
    label = f"{fields['title'].text()}. {' '.join(spoken)}"
    return _svg("sequence", width, y, label, lifelines + parts)
