// FHIRPath Patch, as the guide defines it.
import { children, holder, isA, isPrimitive, root, slots } from "./elements.js";
import { copy, some } from "./json.js";
import { PatchError, parsePath, select, selectable } from "./path.js";
import { isValidPrimitive, jsonKind } from "./validate.js";

const SAYS_NO_VALUE = /^http:\/\/hl7.org\/fhir\/StructureDefinition\/(data-absent-reason|iso21090-nullFlavor)$/;

function fail(message) {
  throw new PatchError(message);
}

const family = (type) => (/^(date|instant)/.test(type) ? Date : ["time", "decimal"].includes(type) ? type : jsonKind(type));
const doesFor = (type, wanted) => isPrimitive(type) && (family(type) === family(wanted) || (wanted === "decimal" && isA(type, "integer")));

/** The node that a part makes as the child `name` of a parent. */
function build(parent, name, part) {
  const candidates = slots(parent).filter((slot) => slot.name === name);
  const misfit = () => fail(`The value does not fit ${name}.`);
  if (part.resource) return { slot: candidates.find(({ type }) => type === "Resource") ?? misfit(), value: part.resource };
  if (part.part) {
    const slot = candidates.length === 1 && !isPrimitive(candidates[0].type) ? candidates[0] : misfit();
    const node = { slot, type: slot.type, value: {} };
    for (const child of part.part) append(node, build(node, child.name, child));
    return node;
  }
  const key = Object.keys(part).find((each) => /^_?value/.test(each)).replace("_", "");
  const { type } = slots({ type: "Extension" }).find((slot) => slot.key === key);
  const [value, extra] = [part[key], part[`_${key}`]];
  const kin = candidates.filter((each) => doesFor(type, each.type));
  const converts = kin.length === 1 && (value === undefined || isValidPrimitive(kin[0].type, value));
  const slot = candidates.find((each) => each.type === type) ?? (converts ? kin[0] : undefined);
  return { slot: slot ?? misfit(), value, extra };
}

/** Make these the parent's children of one name. */
function setChildren(parent, name, nodes) {
  const object = holder(parent) ?? {};
  for (const slot of slots(parent).filter((each) => each.name === name)) {
    const own = nodes.filter((node) => node.slot.key === slot.key);
    for (const [key, items] of [[slot.key, own.map((node) => node.value)], [`_${slot.key}`, own.map((node) => node.extra)]]) {
      if (items.every((item) => item === undefined)) delete object[key];
      else object[key] = slot.list ? items.map((item) => item ?? null) : items[0];
    }
  }
  const empty = !Object.keys(object).length;
  if (isPrimitive(parent.type)) {
    const gone = empty && parent.value === undefined;
    splice(parent, ...(gone ? [] : [{ ...parent, extra: empty ? undefined : object }]));
  } else if (empty) splice(parent);
}

function splice({ parent, slot, index }, ...replacements) {
  setChildren(parent, slot.name, children(parent, slot.name).toSpliced(index, 1, ...replacements));
}

function append(parent, node) {
  const present = children(parent, node.slot.name);
  if (present.length && !node.slot.list) fail(`There is already a ${node.slot.name}.`);
  setChildren(parent, node.slot.name, [...present, node]);
}

function keptExtra({ extra }) {
  const { extension, ...rest } = extra ?? {};
  const kept = some(extension?.filter(({ url }) => !SAYS_NO_VALUE.test(url)));
  return kept ? { ...rest, extension: kept } : rest.id && rest;
}

const one = (nodes) => (nodes.length === 1 ? nodes[0] : fail(`The path selects ${nodes.length} elements, and not one.`));
const position = (part, last) => (Number(part.valueInteger.text) <= last ? Number(part.valueInteger.text) : fail(`The ${part.name} is past the end.`));

function wholeList(nodes) {
  const [first] = nodes;
  const whole = first?.slot?.list && nodes.every((node) => node.parent === first.parent);
  return whole && nodes.length === children(first.parent, first.slot.name).length ? first : fail("The path does not select one list.");
}

const OPERATIONS = {
  add: (nodes, { name, value }) => append(one(nodes), build(nodes[0], name.valueString, value)),
  delete: (nodes) => nodes.length && splice(one(nodes)),
  replace(nodes, { value }) {
    const old = one(nodes);
    const node = build(old.parent, old.slot.name, value);
    splice(old, { ...node, extra: node.extra ?? (isPrimitive(node.slot.type) ? keptExtra(old) : undefined) });
  },
  insert(nodes, { index, value }) {
    const { parent, slot } = wholeList(nodes);
    setChildren(parent, slot.name, nodes.toSpliced(position(index, nodes.length), 0, build(parent, slot.name, value)));
  },
  move(nodes, { source, destination }) {
    const { parent, slot } = wholeList(nodes);
    const [from, to] = [source, destination].map((part) => position(part, nodes.length - 1));
    setChildren(parent, slot.name, nodes.toSpliced(from, 1).toSpliced(to, 0, nodes[from]));
  },
};

const operationsOf = (patch) => copy(patch).parameter.map(({ part }) => Object.fromEntries(part.map((each) => [each.name, each])));

/** Throw unless each path and value can fit a resource of this type. */
export function checkPatch(type, patch) {
  for (const { type: verb, path, name, value } of operationsOf(patch)) {
    const steps = parsePath(path.valueString);
    const kinds = selectable(steps, [{ type }]);
    if (kinds.some((kind) => kind.type === "Resource")) continue;
    if (verb.valueCode !== "add" && !steps.some((step) => step.name)) fail("A patch may not change the resource as a whole.");
    if (!value) continue;
    const last = steps.findLastIndex((step) => step.name);
    const parents = name ? kinds : selectable(steps.slice(0, last), [{ type }]);
    const child = name?.valueString ?? steps[last].name;
    build(parents.find((parent) => slots(parent).some((slot) => slot.name === child)) ?? parents[0], child, value);
  }
}

export function applyPatch(target, patch) {
  checkPatch(target.resourceType, patch);
  const result = copy(target);
  for (const parts of operationsOf(patch)) {
    OPERATIONS[parts.type.valueCode](select(parsePath(parts.path.valueString), [root(result)]), parts);
  }
  return result.id === target.id ? result : fail("A patch may not change the id.");
}
