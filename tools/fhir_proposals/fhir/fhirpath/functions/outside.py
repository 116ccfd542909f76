"""Functions that look beyond the item: other resources, terminology, profiles and the clock."""

from datetime import UTC, datetime

from fhir_proposals.fhir.fhirpath.compiler import Builder, Code, Compiler, single
from fhir_proposals.fhir.fhirpath.environment import Environment
from fhir_proposals.fhir.fhirpath.errors import FhirPathUnavailable
from fhir_proposals.fhir.fhirpath.items import Item, PathNode
from fhir_proposals.fhir.fhirpath.model import Model
from fhir_proposals.fhir.fhirpath.moments import Moment, read_moment
from fhir_proposals.fhir.fhirpath.syntax import Expr
from fhir_proposals.fhir.fhirpath.traversal import resource_item, walk
from fhir_proposals.fhir.lookup import text
from fhir_proposals.fhir.references import split_version, versioned
from fhir_proposals.fhir.versions import version_of


def _resolve(compiler: Compiler, call: Expr) -> Code:
    model, source = compiler.model, compiler.items(call.source)

    def items(this: Item, env: Environment) -> list[Item]:
        found = []
        for item in source(this, env):
            env.spend(10)
            reference = item[0].get("reference") if isinstance(item[0], dict) else item[0]
            if isinstance(reference, str) and (target := _target(reference, item, model, env)):
                found.append(target)
        return found

    return Code(items)


def _target(reference: str, item: Item, model: Model, env: Environment) -> Item | None:
    owner = _owner(item, model, env)
    if owner and reference.startswith("#"):
        found = owner if reference == "#" else _index(owner, model, env).get(reference)
    else:
        found = _in_bundle(reference, owner, model, env) if owner else None
    if found is None and env.hooks.resolve:
        resource = env.hooks.resolve(reference, PathNode.of(item))
        return None if resource is None else resource_item(resource)
    return found


def _owner(item: Item | None, model: Model, env: Environment) -> Item | None:
    """The resource that an item is in. For a contained resource, that is its container."""
    while item is not None:
        if "Resource" in model.lineage[item[1]] and item[4] != "contained":
            if item[3] is not None or item[0] is not env.resource or item[0] is env.root_resource:
                return item
            break
        item = item[3]
    return None if env.root_resource is None else resource_item(env.root_resource)


def _in_bundle(reference: str, owner: Item, model: Model, env: Environment) -> Item | None:
    entry = owner[3]
    if entry is None or entry[1] != "Bundle.entry" or entry[3] is None:
        return _index(owner, model, env).get(reference) if owner[1] == "Bundle" else None
    url, version = split_version(reference)
    full_url = entry[0].get("fullUrl")
    if ":" not in url and isinstance(full_url, str) and full_url.startswith("http"):
        url = f"{full_url.rsplit('/', 2)[0]}/{url}"
    return _index(entry[3], model, env).get(versioned(url, version))


def _index(resource: Item, model: Model, env: Environment) -> dict[str, Item]:
    """The resources inside one, by each reference that names them."""
    key = ("inside", id(resource[0]))
    if key not in env.cache:
        index: dict[str, Item] = {}
        for item in walk([resource], [model.steps["contained"]], env):
            index.setdefault(f"#{text(item[0], 'id')}", item)
        for item in walk([resource], [model.steps["entry"], model.steps["resource"]], env):
            version = version_of(item[0])
            for url in (text(item[3][0], "fullUrl"), f"{item[1]}/{text(item[0], 'id')}"):
                index.setdefault(url, item)
                index.setdefault(versioned(url, version), item)
        env.cache[key] = (index, resource)
    return env.cache[key][0]  # type: ignore[no-any-return]


def _asked(compiler: Compiler, call: Expr) -> Code:
    """`memberOf` and `conformsTo`, which a hook answers."""
    source, url = compiler.items(call.source), compiler.typed(call.operands[0], "String", call)

    def truth(this: Item, env: Environment) -> bool | None:
        item, named = single(source(this, env), call), url(this, env)
        if item is None or item[0] is None or named is None:
            return None
        hook = env.hooks.member_of if call.name == "memberOf" else env.hooks.conforms_to
        # The hook may evaluate other expressions in this same environment.
        context, spent = env.context, env.spent
        answer = hook(PathNode.of(item), named) if hook else None
        env.context, env.spent = context, spent
        env.spend(100)
        if answer is None:
            raise FhirPathUnavailable(f"`{call.name}` cannot check against {named}.", call.position)
        return answer

    return Code(truth=truth)


def _html_checks(compiler: Compiler, call: Expr) -> Code:
    xhtml = compiler.typed(call.source, "String", call)

    def truth(this: Item, env: Environment) -> bool | None:
        div = xhtml(this, env)
        if div is None:
            return None
        if env.hooks.html_checks is None:
            raise FhirPathUnavailable("`htmlChecks` runs only in the validator.", call.position)
        env.spend_text(len(div))
        return env.hooks.html_checks(div)

    return Code(truth=truth)


def _clock(compiler: Compiler, call: Expr) -> Code:
    def value(this: Item, env: Environment) -> Moment | None:
        env.now = env.now or datetime.now(UTC)
        written = env.now.isoformat(timespec="milliseconds")
        if call.name == "now":
            return read_moment("DateTime", written)
        if call.name == "today":
            return read_moment("Date", written[:10])
        return read_moment("Time", written[11:23])

    return Code(value=value)


BUILDERS: dict[str, Builder] = {
    "resolve": _resolve,
    **dict.fromkeys(("memberOf", "conformsTo"), _asked),
    "htmlChecks": _html_checks,
    **dict.fromkeys(("now", "today", "timeOfDay"), _clock),
}
