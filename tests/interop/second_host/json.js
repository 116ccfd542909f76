// JSON whose numbers keep their text, its canonical form, and the guide's digests.
import { createHash } from "node:crypto";

export class Decimal {
  constructor(text) {
    this.text = text;
  }
  toJSON() {
    return Number(this.text);
  }
}

// Node 20 gives a reviver the source text under --harmony-json-parse-with-source.
export const parse = (text) =>
  JSON.parse(text, (_, value, context) => (typeof value === "number" ? new Decimal(context.source) : value));

export const isObject = (value) => value?.constructor === Object;
const byCodePoint = (a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b));

/** The canonical form, which is also what we send. Members that are undefined are left out. */
export function write(value) {
  if (value instanceof Decimal) return value.text;
  if (Array.isArray(value)) return `[${value.map(write)}]`;
  if (!isObject(value)) return JSON.stringify(value ?? null);
  const keys = Object.keys(value).filter((key) => value[key] !== undefined);
  return `{${keys.sort(byCodePoint).map((key) => `${JSON.stringify(key)}:${write(value[key])}`)}}`;
}

export const copy = (value) => parse(write(value));
export const same = (a, b) => write(a) === write(b);
export const distinct = (values) => [...new Map(values.map((value) => [write(value), value])).values()];
export const sha256 = (value) => createHash("sha256").update(write(value)).digest("hex");

/** FHIR has no empty lists, so a list is written only if it has items. */
export const some = (items) => (items?.length ? items : undefined);

function keepingMeta({ meta = {}, ...rest }, names) {
  const kept = Object.entries(meta ?? {}).filter(([name, value]) => names.includes(name) && value !== undefined);
  return kept.length ? { ...rest, meta: Object.fromEntries(kept) } : rest;
}

export const withoutBookkeeping = (resource) => resource && keepingMeta(resource, ["security"]);

export function proposalDigest({ id, _id, ...proposal }, prefix = "sha256-v2:") {
  const labels = prefix === "sha256:" ? ["security", "tag"] : [];
  return prefix + sha256(keepingMeta(proposal, ["extension", "profile", "_profile", ...labels]));
}

export const hasDigest = (proposal, digest) =>
  digest === proposalDigest(proposal) || digest === proposalDigest(proposal, "sha256:");

export function planDigest(digest, planned) {
  const entries = planned.map(({ outcome, before, after }) => ({
    outcome,
    before: ["update", "delete", "unchanged", "exists"].includes(outcome) ? withoutBookkeeping(before) : undefined,
    after: ["create", "update"].includes(outcome) ? withoutBookkeeping(after) : undefined,
  }));
  return `plan-sha256:${sha256({ proposal: digest, entries })}`;
}
