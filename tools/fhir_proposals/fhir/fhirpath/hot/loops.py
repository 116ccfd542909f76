"""Write the loops and look-ups that navigate JSON of a known type."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from fhir_proposals.fhir.fhirpath.compiler import Compiler
from fhir_proposals.fhir.fhirpath.errors import Unusual
from fhir_proposals.fhir.fhirpath.model import Memo, Model, Slot
from fhir_proposals.fhir.fhirpath.syntax import THIS, Expr
from fhir_proposals.fhir.fhirpath.traversal import walk
from fhir_proposals.fhir.fhirpath.values import PRIMITIVES, READY, value_of

_TEXTS = frozenset(name for name, cls in READY.items() if cls is str)
_FEW = 32


class Ref(NamedTuple):
    """An item, in generated code."""

    name: str
    """The variable. It holds the bare JSON when the type is known, and an `Item` when not."""
    type: str | None


Body = Callable[[Ref], None]


class SourceWriter:
    """Source text, with the constants that it names."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.constants: dict[str, Any] = {"Unusual": Unusual}
        self.prologue: list[str] = []
        self.never_empty: set[str] = set()
        """The variables that cannot be None where they are read."""
        self.depth = 1
        self.loops = 0

    def line(self, text: str) -> None:
        """Add a statement."""
        self.lines.append(" " * self.depth + text)

    @contextmanager
    def block(self, header: str) -> Iterator[None]:
        """Indent what is added inside."""
        is_loop = header.startswith("for ")
        self.line(f"{header}:")
        self.depth, self.loops = self.depth + 1, self.loops + is_loop
        written = len(self.lines)
        yield
        if len(self.lines) == written:
            self.line("pass")
        self.depth, self.loops = self.depth - 1, self.loops - is_loop

    def fresh(self) -> str:
        """A variable for the next statement to set."""
        return f"v{len(self.lines)}"

    def let(self, code: str) -> str:
        """A new variable with a value."""
        name = self.fresh()
        self.line(f"{name} = {code}")
        return name

    def constant(self, value: Any) -> str:
        """The name under which the source sees an object."""
        name = f"c{len(self.constants)}"
        self.constants[name] = value
        self.never_empty.add(name)
        return name

    def once(self, write: Callable[[], str]) -> str:
        """A variable for a result that is computed the first time that a loop needs it."""
        name = f"once{len(self.prologue)}"
        self.prologue.append(f" {name} = ...")
        with self.block(f"if {name} is ..."):
            loops, self.loops = self.loops, 0
            self.line(f"{name} = {write()}")
            self.loops = loops
        return name

    def function(self) -> Callable[..., Any] | None:
        """The function that has been written; None if its loops go deeper than Python allows."""
        try:
            exec("\n".join(["def run(this, env):", *self.prologue, *self.lines]), self.constants)
        except SyntaxError:
            return None
        run: Callable[..., Any] = self.constants["run"]
        return run

    def give_up_if(self, condition: str) -> None:
        """Leave this case to the closures."""
        self.line(f"if {condition}: raise Unusual")


class Loops(SourceWriter):
    """Writes the code that visits each item of an expression."""

    def __init__(self, model: Model, is_sound: bool):
        super().__init__()
        self.is_sound = is_sound
        """Whether the JSON under the focus is known to have the form that its types give it."""
        self.model = model
        self.compiler = Compiler(model)

    def give_up_if_malformed(self, condition: str, cls: type = dict) -> None:
        """Leave JSON of the wrong form to the closures, unless there can be none."""
        if not self.is_sound or cls is int:  # A sound integer may be -0, which is no `int`.
            self.give_up_if(condition)

    def item(self, ref: Ref) -> str:
        """Code for a reference as an `Item`."""
        if ref.type is None:
            return ref.name
        return f"({ref.name}, {self.constant(ref.type)}, None, None, None, None)"

    def closure(self, run: Callable[..., Any], this: Ref) -> str:
        """Code that calls a closure."""
        return f"{self.constant(run)}({self.item(this)}, env)"

    def read(self, ref: Ref) -> tuple[str, type | None]:
        """Code for an item's value, and the value's class if that is known."""
        if ref.type in READY:
            return ref.name, READY[ref.type or ""]
        converted = f"{self.constant(value_of)}({self.item(ref)})"
        if ref.type is None:
            is_text = f"{ref.name}[1] in {self.constant(_TEXTS)} and type({ref.name}[0]) is str"
            return f"({ref.name}[0] if {is_text} else {converted})", None
        return converted, None

    def known(self, item: str, type_name: str) -> Ref:
        """Go on with an item's bare JSON, provided that it is plainly of the expected type."""
        if type_name in PRIMITIVES and type_name not in READY:
            return Ref(item, None)
        value, cls = self.let(f"{item}[0]"), READY.get(type_name, dict).__name__
        other_type = f"{item}[1] != {self.constant(type_name)}"
        self.give_up_if(f"{other_type} or type({value}) is not {cls} or {item}[2] is not None")
        return Ref(value, type_name)

    def each_listed(self, code: str, weight: int, body: Body) -> None:
        """Visit a list of items that a closure made, which may be long whatever `$this` is."""
        items = self.let(code)
        self.line(f"if len({items}) > 8: env.spend(len({items}) * {weight})")
        item = self.fresh()
        # A closure can also reach what is outside the focus.
        was_sound, self.is_sound = self.is_sound, False
        with self.block(f"for {item} in {items}"):
            body(Ref(item, None))
        self.is_sound = was_sound

    def member(self, parent: Ref, name: str, weight: int, body: Body) -> None:
        """Visit the instances of one element."""
        owner = self.model.definitions.type(parent.type or "")
        child = owner.children.get(name) if owner else None
        if owner is None or child is None:
            item, route = self.let(self.item(parent)), self.constant([self.model.steps[name]])
            walked = f"{self.constant(walk)}(({item},), {route}, env)"
            has_children = f"isinstance({item}[0], dict) or {item}[2]"
            with self.block(f"if {name == 'value'} or {has_children}"):
                self.each_listed(walked, weight, body)
        elif owner.kind == "primitive":
            return  # A primitive that has an id or extensions is unusual.
        elif child.choice:
            self._choice(parent.name, self.model.steps[name][owner.name], body)
        else:
            self.slot(parent.name, self.model.slots[owner.name][name], child.repeats, body)

    def _choice(self, holder: str, slots: Any, body: Body) -> None:
        types = self.constant(
            {k: slot.type if k == slot.key else None for k, slot in slots.items()}
        )
        key = self.fresh()
        with self.block(f"for {key} in {holder}"), self.block(f"if {key} in {types}"):
            value, type_name = self.let(f"{holder}[{key}]"), self.let(f"{types}[{key}]")
            self.give_up_if(f"{type_name} is None")
            self.give_up_if_malformed(f"{value} is None or isinstance({value}, list)")
            body(Ref(self.let(f"({value}, {type_name}, None, None, None, None)"), None))

    def plain_child(
        self, parent: Ref, step: Expr, wanted: type | None = None
    ) -> tuple[str, type] | None:
        """Code for an element that is one string, Boolean or integer, and its class, if it is."""
        owner = self.model.definitions.type(parent.type or "")
        child = owner.children.get(step.name) if owner and owner.kind != "primitive" else None
        if step.kind != "member" or step.source or not child or child.choice or child.repeats:
            return None
        cls, name = READY.get(child.types[0]), child.name
        if cls is None or wanted not in (None, cls):
            return None
        self.give_up_if(f"'_{name}' in {parent.name}")
        is_other = f"type({parent.name}[{name!r}]) is not {cls.__name__}"
        self.give_up_if_malformed(f"{name!r} in {parent.name} and {is_other}", cls)
        return f"{parent.name}.get({name!r})", cls

    def only_slot(self, parent: Ref, name: str, wanted: frozenset[str]) -> Slot | None:
        """The one key of a choice element that holds a wanted type, if there is just one."""
        owner = self.model.definitions.type(parent.type or "")
        if not (owner and name in owner.children and owner.children[name].choice):
            return None
        slots = (self.model.slots[owner.name][key] for key in owner.children[name].keys)
        kept = [slot for slot in slots if self.model.is_kept_as(slot.type, wanted)]
        return kept[0]._replace(key=str(kept[0].key)) if len(kept) == 1 else None

    def recurs(self, parent: Ref, step: Expr) -> bool:
        """Whether a step is to an element of the parent's own type, as `item` is in an item."""
        is_name = step.kind == "member" and step.source is None
        slot = self.model.slots[parent.type].get(step.name) if parent.type and is_name else None
        return slot is not None and slot.type == parent.type and not slot.sibling

    def nested(self, parent: Ref, name: str, body: Body) -> None:
        """Visit what `repeat` finds along an element that recurs."""
        found = self.let(f"[{parent.name}]")

        def keep(ref: Ref) -> None:
            # Among a few objects, comparing is far quicker than the closure's hashing.
            self.give_up_if(f"len({found}) > {_FEW}")
            with self.block(f"if {ref.name} not in {found}"):
                self.line(f"{found}.append({ref.name})")
                body(ref)

        holder = self.fresh()
        with self.block(f"for {holder} in {found}"):
            self.member(Ref(holder, parent.type), name, 0, keep)

    def slot(self, holder: str, slot: Slot, repeats: bool, body: Body) -> None:
        """Visit what one key holds."""

        def visit(value: str) -> None:
            if slot.type in PRIMITIVES and slot.type not in READY:
                self.give_up_if_malformed(f"{value} is None or isinstance({value}, (list, dict))")
            else:
                cls = READY.get(slot.type, dict)
                self.give_up_if_malformed(f"type({value}) is not {cls.__name__}", cls)
            if slot.type == "Resource":
                name = self.let(f"{value}.get('resourceType')")
                known = self.constant(self.model.definitions.resource_types)
                self.give_up_if_malformed(f"type({name}) is not str or {name} not in {known}")
                body(Ref(self.let(f"({value}, {name}, None, None, None, None)"), None))
            else:
                self.never_empty.add(value)
                body(Ref(value, slot.type))

        if slot.sibling:
            self.give_up_if(f"{slot.sibling!r} in {holder}")
        with self.block(f"if {slot.key!r} in {holder}"):
            found = self.let(f"{holder}[{slot.key!r}]")
            if not repeats:
                visit(found)
                return
            self.give_up_if_malformed(f"type({found}) is not list")
            value = self.fresh()
            with self.block(f"for {value} in {found}"):
                visit(value)

    def type_test(self, ref: Ref, call: Expr) -> str:
        """Code for the test that `is`, `as` or `ofType` makes."""
        wanted = self.model.type_named(call)
        test = self.model.is_a if call.name == "is" else self.model.is_kept_as
        if ref.type is not None:
            return str(test(ref.type, wanted))
        return f"{self.constant(Memo(lambda type_name: test(type_name, wanted)))}[{ref.name}[1]]"

    def type_name(self, ref: Ref) -> Ref:
        """What `type().name` gives."""
        names = self.constant(Memo(lambda of: self.model.type_info(of)["name"]))
        return Ref(self.let(f"{names}[{self.item(ref)}[1]]"), "System.String")

    def is_hoisted(self, expr: Expr) -> bool:
        """Inside a loop, what does not depend on `$this` must not be computed again."""
        return bool(self.loops and expr.size > 1 and not expr.uses & THIS)
