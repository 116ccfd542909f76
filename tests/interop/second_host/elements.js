// A resource as a tree of typed nodes, read with the definitions in FHIR packages.
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { isObject } from "./json.js";

const folders = process.env.FHIR_PACKAGES.split(delimiter);
const loaded = new Map();

/** The artifact of a type whose id ends this URL, or undefined. */
export function artifact(type, url) {
  const name = `${type}-${url.split("|")[0].split("/").at(-1)}.json`;
  if (!loaded.has(name)) {
    const path = folders.map((folder) => join(folder, name)).find(existsSync);
    if (path) loaded.set(name, JSON.parse(readFileSync(path, "utf8")));
  }
  return loaded.get(name);
}

export const structure = (url) => artifact("StructureDefinition", url);
export const isPrimitive = (type) => /^[a-z]/.test(type);
export const capital = (name) => name[0].toUpperCase() + name.slice(1);

export function isResourceType(type) {
  const found = typeof type === "string" && structure(type);
  return found?.kind === "resource" && found.type === type && !found.abstract;
}

export function isA(type, ancestor) {
  const base = structure(type)?.baseDefinition;
  return type === ancestor || (base !== undefined && isA(base.split("/").at(-1), ancestor));
}

/** A node has a `type`, and unless it only stands for that type, a `value` and the `extra` of a primitive. */
export const root = (resource, type = resource.resourceType) => ({ type, value: resource, path: type });

function slotsUnder(definition, path) {
  const below = definition.snapshot.element.filter((element) => element.path.replace(/\.[^.]*$/, "") === path);
  return below.filter((element) => element.path !== path).flatMap((element) => {
    const [name, choice] = element.path.split(".").at(-1).split("[");
    return (element.type ?? [{ code: "BackboneElement" }]).map(({ code, targetProfile }) => {
      const type = code.startsWith("http:") ? (name === "url" ? "uri" : "string") : code;
      const key = choice ? name + capital(type) : name;
      return { name, key, type, targetProfile, element, definition, list: element.max !== "1" };
    });
  });
}

/** Where a node can have children: one slot for each element and each of its types. */
export function slots({ type, slot }) {
  if (type === "BackboneElement" || type === "Element") {
    const path = slot.element.contentReference?.slice(1) ?? slot.element.path;
    return (slot.below ??= slotsUnder(slot.definition, path));
  }
  const definition = structure(type);
  return (definition.slots ??= slotsUnder(definition, type).filter(({ name }) => !isPrimitive(type) || name !== "value"));
}

/** The JSON object that holds a node's children. */
export const holder = (node) => (isPrimitive(node.type) ? node.extra : node.value);

/** A node's children, or those of one name. */
export function children(parent, name) {
  const object = holder(parent);
  if (!isObject(object)) return [];
  const filled = slots(parent).filter(({ key }) => key in object || `_${key}` in object);
  return filled.filter((slot) => !name || slot.name === name).flatMap((slot) => {
    const [values, extras] = [slot.key, `_${slot.key}`].map((key) => [object[key] ?? []].flat());
    return Array.from({ length: Math.max(values.length, extras.length) }, (_, index) => {
      const [value, extra] = [values[index] ?? undefined, extras[index] ?? undefined];
      const type = slot.type === "Resource" && isResourceType(value?.resourceType) ? value.resourceType : slot.type;
      return { type, value, extra, slot, index, parent, path: `${parent.path}.${slot.name}` };
    });
  });
}

export const descendants = (node) => children(node).flatMap((child) => [child, ...descendants(child)]);

export const isReference = (node) => node.slot.element.path === "Reference.reference";

/** Give a primitive node another value, in its resource. */
export function assign({ parent, slot, index }, value) {
  if (slot.list) holder(parent)[slot.key][index] = value;
  else holder(parent)[slot.key] = value;
}
