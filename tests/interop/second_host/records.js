// The guide's codes and extensions, and what a Task says.
import { same, some } from "./json.js";

export const GUIDE = "https://fhir-change-proposals.github.io/ig";
export const HL7 = "http://terminology.hl7.org/CodeSystem";
export const FULFILL = { system: "http://hl7.org/fhir/CodeSystem/task-code", code: "fulfill" };

export const now = () => new Date().toISOString();
export const coding = (system, code) => ({ system: `${GUIDE}/CodeSystem/${system}`, code });
export const concept = (system, code) => ({ coding: [coding(system, code)] });
export const codeIn = (value, system) => value?.coding?.find((each) => each.system === coding(system).system)?.code;
export const sameCode = (a, b) => a.system === b.system && a.code === b.code;
export const nameOf = (resource) => `${resource.resourceType}/${resource.id}`;
export const referTo = (resource) => ({ reference: nameOf(resource) });
export const finding = (severity, text) => ({ severity, text });

const urlOf = (name) => `${GUIDE}/StructureDefinition/${name}`;
export const valueOf = (element) => Object.entries(element).find(([key]) => key.startsWith("value"))?.[1];
export const extension = (name, content) => ({ url: urlOf(name), ...content });
export const extensions = (element, name) => element?.extension?.filter?.((each) => each?.url === urlOf(name)) ?? [];
export const extensionValues = (element, name) => extensions(element, name).map(valueOf);
export const partValues = (parent, url) => parent?.extension?.filter((each) => each.url === url).map(valueOf) ?? [];

export function withExtensions(element, name, contents) {
  const others = element?.extension?.filter(({ url }) => url !== urlOf(name)) ?? [];
  return { ...element, extension: some([...others, ...contents.map((content) => extension(name, content))]) };
}

const STATUS = {
  draft: "draft", "pending-review": "requested", "content-revised": "requested", approved: "accepted",
  executing: "in-progress", applied: "completed", "partially-applied": "completed", rejected: "rejected",
  expired: "cancelled", superseded: "cancelled", withdrawn: "cancelled", failed: "failed",
};
export const DECIDABLE = ["pending-review", "content-revised", "failed"];
export const RUNNING = ["approved", "executing"];
export const APPLIED = ["applied", "partially-applied"];

export const stateOf = (task) => codeIn(task.businessStatus, "proposal-state") ?? (task.status === "requested" ? "pending-review" : undefined);
export const inState = (task, state) => ({ ...task, status: STATUS[state], businessStatus: concept("proposal-state", state) });

export function isOverdue(task) {
  const end = task.restriction?.period?.end ?? "";
  const date = new Date(end);
  // A date with no time lasts to the end of its year, month or day.
  const unit = { 4: "FullYear", 7: "Month", 10: "Date" }[end.length];
  if (unit) date[`setUTC${unit}`](date[`getUTC${unit}`]() + 1);
  return date <= Date.now();
}

export const isOpen = (task) => [...DECIDABLE, ...RUNNING].includes(stateOf(task));

// `side` is "input" or "output".
export const items = (task, side, code) => task[side]?.filter(({ type }) => codeIn(type, `task-${side}`) === code) ?? [];
export const inputs = (task, code) => items(task, "input", code).map(valueOf);
export const outputs = (task, code) => items(task, "output", code).map(valueOf);

export function withItems(task, side, code, values) {
  const others = task[side]?.filter(({ type }) => codeIn(type, `task-${side}`) !== code) ?? [];
  return { ...task, [side]: some([...others, ...values.map((value) => ({ type: concept(`task-${side}`, code), ...value }))]) };
}

export function adding(task, side, code, value) {
  const present = items(task, side, code);
  return present.some((item) => same(valueOf(item), valueOf(value))) ? task : withItems(task, side, code, [...present, value]);
}

/** The Task with this resource, or with none, as the contained output of that code. */
export function containing(task, code, resource) {
  const replaced = outputs(task, code).map(({ reference }) => reference);
  const kept = task.contained?.filter(({ id }) => !replaced.includes(`#${id}`)) ?? [];
  const contained = resource ? [...kept, { ...resource, id: code, meta: undefined }] : some(kept);
  return withItems({ ...task, contained }, "output", code, resource ? [{ valueReference: { reference: `#${code}` } }] : []);
}
