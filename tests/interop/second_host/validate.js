// Validation against R4 and the guide's profiles. Each function gives a list of faults, as sentences.
import { createRequire } from "node:module";
import { artifact, children, holder, isA, isPrimitive, isResourceType, root, slots, structure } from "./elements.js";
import { Decimal, isObject } from "./json.js";

// Unlike import, require looks in NODE_PATH.
const require = createRequire(import.meta.url);
const fhirpath = require("fhirpath");
const model = require("fhirpath/fhir-context/r4");

// The walk itself checks ele-1, R4's dom-3 is not valid FHIRPath, and ctm-1 would fetch a reference.
const NOT_EVALUATED = ["ele-1", "dom-3", "ctm-1"];
const compiled = new Map();
const plain = (value) => JSON.parse(JSON.stringify(value));
const outermost = (node) => (node.parent && !(isResourceType(node.type) && node.slot.name !== "contained") ? outermost(node.parent) : node);
const enclosing = (node) => (isResourceType(node.type) ? node : enclosing(node.parent));

function invariants(node, constraints = []) {
  const base = ["BackboneElement", "Element"].includes(node.type) ? node.slot.element.path : node.type;
  const holds = ({ expression }) => {
    const [resource, rootResource] = [enclosing(node), outermost(node)].map((each) => (each.plain ??= plain(each.value)));
    const key = `${base} ${expression}`;
    if (!compiled.has(key)) compiled.set(key, fhirpath.compile({ base, expression }, model, { traceFn() {} }));
    return compiled.get(key)(plain(node.value), { resource, rootResource })[0] !== false;
  };
  return constraints
    .filter(({ key, severity, expression }) => severity === "error" && expression && !NOT_EVALUATED.includes(key))
    .filter((constraint) => node.value !== undefined && !holds(constraint))
    .map(({ key, human }) => `${node.path}: ${human} (${key})`);
}

export const jsonKind = (type) =>
  type === "boolean" ? Boolean : type === "decimal" || isA(type, "integer") ? Decimal : isPrimitive(type) ? String : Object;

export function isValidPrimitive(type, value) {
  const { extension = [] } = structure(type).snapshot.element.find(({ path }) => path === `${type}.value`).type[0];
  const pattern = extension.find(({ url }) => url.endsWith("/regex"))?.valueString ?? "[^]+";
  // R4's patterns are XML Schema's, where only ASCII is white space.
  const text = String(value.text ?? value).replace(/[^\0-\x7f]/g, "x");
  const day = /^(date|instant)/.test(type) && text.match(/^\d{4}-\d\d-\d\d/)?.[0];
  if (day && !new Date(day).toJSON()?.startsWith(day)) return false;
  return value.constructor === jsonKind(type) && text !== "" && new RegExp(`^(?:${pattern})$`).test(text);
}

/** The codes of a value set, or undefined if the packages do not list them all. */
export function codesOf(valueSet) {
  const flat = (concepts) => concepts?.flatMap(({ code, concept }) => [code, ...(flat(concept) ?? [])]);
  const parts = artifact("ValueSet", valueSet)?.compose.include.map(({ system, concept }) => {
    const codeSystem = system && artifact("CodeSystem", system);
    return flat(concept ?? (codeSystem?.url === system ? codeSystem?.concept : undefined));
  });
  return parts?.every(Boolean) ? parts.flat() : undefined;
}

function bindingFaults(node, binding) {
  const codes = binding?.strength === "required" && node.value !== undefined && codesOf(binding.valueSet);
  const given = node.type === "code" ? [node.value] : (node.value?.coding ?? [node.value]).map((coding) => coding?.code);
  return codes && !given.some((code) => codes.includes(code)) ? [`${node.path} has a code that is not allowed.`] : [];
}

function shapeFaults(node) {
  const [object, faults] = [holder(node), []];
  if (node.type === "Resource") return [`${node.path} is not a resource of R4.`];
  if (isPrimitive(node.type)) {
    if (node.value !== undefined && !isValidPrimitive(node.type, node.value)) return [`${node.path} is not a valid ${node.type}.`];
    if (node.value !== undefined && object === undefined) return [];
  }
  if (!isObject(object) || !Object.keys(object).length) return [`${node.path} is empty, or is not an object.`];
  for (const [key, value] of Object.entries(object)) {
    if (key === "resourceType" && isResourceType(node.type)) continue;
    const slot = slots(node).find((each) => key === each.key || (key === `_${each.key}` && isPrimitive(each.type)));
    if (!slot) faults.push(`${node.path} has no element ${key}.`);
    else if (slot.list !== Array.isArray(value) || value === null || value.length === 0) faults.push(`${node.path}.${key} is malformed.`);
  }
  const found = children(node);
  for (const element of new Set(slots(node).map((slot) => slot.element))) {
    faults.push(...countFaults(element, found.filter(({ slot }) => slot.element === element)));
  }
  return faults;
}

const countFaults = ({ id, min = 0, max }, nodes) =>
  nodes.length < min || nodes.length > Number(max) ? [`${id} may not occur ${nodes.length} times.`] : [];

function nodeFaults(node) {
  const faults = shapeFaults(node);
  if (!faults.length) faults.push(...children(node).flatMap(nodeFaults));
  if (faults.length) return faults;
  const { element, targetProfile } = node.slot ?? {};
  const target = node.type === "Reference" && node.value.reference?.match(/^([A-Z]\w+)\//)?.[1];
  if (target && targetProfile?.every((url) => !isA(target, structure(url).type))) return [`${node.path} may not refer to a ${target}.`];
  const constraints = [element, structure(node.type).snapshot.element[0]].flatMap((each) => each?.constraint ?? []);
  return [...bindingFaults(node, element?.binding), ...invariants(node, constraints)];
}

export const resourceFaults = (resource) =>
  isResourceType(resource?.resourceType) ? nodeFaults(root(resource)) : ["It is not a resource of R4."];

const fits = (value, pattern) =>
  Array.isArray(pattern) ? pattern.every((wanted) => value?.some((item) => fits(item, wanted)))
  : isObject(pattern) ? Object.entries(pattern).every(([key, wanted]) => fits(value?.[key], wanted))
  : value === pattern;

/** What a profile adds to its type. Of slices, only those of extensions are looked at. */
function differentialFaults(top, profile) {
  const { element: elements } = profile.differential;
  const select = (id) => {
    if (!id.includes(".")) return [top];
    const [name, slice] = id.split(".").at(-1).replace("[x]", "").split(":");
    const url = elements.find((element) => element.id === id)?.type?.[0].profile?.[0] ?? slice;
    const all = select(id.replace(/\.[^.]*$/, "")).flatMap((parent) => children(parent, name));
    return slice ? all.filter(({ value }) => value.url === url) : all;
  };
  return elements.filter(({ id }) => !/(?<!extension):/.test(id)).flatMap((element) => {
    const nodes = select(element.id);
    const parents = element.id.includes(".") ? select(element.id.replace(/\.[^.]*$/, "")) : [];
    const pattern = Object.entries(element).find(([key]) => /^(pattern|fixed)/.test(key))?.[1];
    const extension = element.type?.[0].code === "Extension" && element.type[0].profile?.[0];
    const allowed = (node) => element.type?.some(({ code }) => isA(node.type, code)) ?? true;
    return [
      ...parents.flatMap((parent) => countFaults(element, nodes.filter((node) => node.parent.value === parent.value))),
      ...nodes.filter((node) => !allowed(node) || (pattern && !fits(node.value, pattern))).map(() => `${element.id} has the wrong value.`),
      ...nodes.flatMap((node) => invariants(node, element.constraint)),
      ...(extension ? nodes.flatMap((node) => differentialFaults(node, structure(extension))) : []),
    ];
  });
}

export function profileFaults(resource, name) {
  const profile = structure(name);
  if (resource?.resourceType !== profile.type) return [`It is not a ${profile.type}.`];
  const faults = resourceFaults(resource);
  return faults.length ? faults : differentialFaults(root(resource), profile);
}
