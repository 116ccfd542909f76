// What a proposal relies on and does not change: a list of { search, versions }, where the evidence has no search.
import { same } from "./json.js";
import { ownersOf } from "./patient.js";
import { extensions, extensionValues, finding, nameOf, partValues, withExtensions } from "./records.js";
import { ignoring } from "./store.js";

export const groundsOn = (record) =>
  extensions(record, "grounds").map((each) => ({ search: partValues(each, "search")[0], versions: partValues(each, "version") }));

export function withGrounds(record, grounds) {
  const parts = grounds.map(({ search, versions }) => [
    ...(search ? [{ url: "search", valueString: search }] : []),
    ...versions.map((valueString) => ({ url: "version", valueString })),
  ]);
  return withExtensions(record, "grounds", parts.filter((each) => each.length).map((extension) => ({ extension })));
}

export const evidenceOf = (proposal) => extensionValues(proposal.meta, "proposal-evidence").filter((uri) => typeof uri === "string");

/** The evidence, or the results of one search, as they are now. A search shows nothing of another patient. */
export async function readGround(store, { proposal, patient }, search) {
  const cited = new Set(evidenceOf(proposal).map((uri) => store.local(uri)).filter(Boolean));
  const found = !search ? await Promise.all([...cited].map((name) => store.read(name).catch(ignoring(400, 403))))
    : /^[A-Z][A-Za-z]+\?[^#]+$/.test(search) ? await store.search(search).catch(ignoring(400, 403, 404, 422))
    : undefined;
  const targets = [proposal.entry ?? []].flat().map((entry) => entry?.request?.url);
  const records = [];
  for (const record of (found ?? []).filter((each) => each && !targets.includes(nameOf(each)))) {
    const { patients = [] } = search ? await ownersOf(store, record) : {};
    if (patients.every((each) => each === patient)) records.push(record);
  }
  const versions = records.map((record) => `${nameOf(record)}/_history/${record.meta.versionId}`).sort();
  return { search, versions, records, refused: !found };
}

export function readGrounds(store, subject, task) {
  const searches = new Set([undefined, ...groundsOn(task).map(({ search }) => search)]);
  return Promise.all([...searches].map((search) => readGround(store, subject, search)));
}

/** The grounds for a Task, where evidence that was cited with a version has that version. */
export function asCited(store, proposal, [evidence, ...searches]) {
  const pinned = evidenceOf(proposal).map((uri) => store.relative(uri)).filter((uri) => uri.includes("/_history/"));
  const versions = evidence.versions.map((version) => pinned.find((uri) => store.local(uri) === store.local(version)) ?? version);
  return [{ versions }, ...searches];
}

const versionsIn = (grounds, search) => grounds.filter((each) => each.search === search).flatMap(({ versions }) => versions).sort();

export const groundsWarnings = (then, current) =>
  current.flatMap(({ search, versions, refused }) => {
    if (refused) return [finding("warning", `The Store will not run the search ${search}.`)];
    const earlier = versionsIn(then, search);
    const moved = [...versions, ...earlier].filter((version) => versions.includes(version) !== earlier.includes(version));
    return [...new Set(moved.map((version) => version.split("/_history/")[0]))].map((name) =>
      finding("warning", `${name} has appeared, changed or gone since this was proposed.`));
  });

/** Whether the grounds are still what a decision's reviewer saw. */
export async function groundsHold(store, { grounds, ...subject }, decision) {
  const seen = groundsOn(decision);
  const listed = new Set([undefined, ...seen.map(({ search }) => search)]);
  for (const search of listed) {
    const { versions } = grounds.find((each) => each.search === search) ?? (await readGround(store, subject, search));
    if (!same(versions, versionsIn(seen, search))) return false;
  }
  const unseen = grounds.filter(({ search }) => !listed.has(search)).flatMap(({ records }) => records);
  return !unseen.some(({ meta }) => new Date(meta.lastUpdated) > new Date(decision.meta.lastUpdated));
}
