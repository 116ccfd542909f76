// Who is calling, what they are qualified for, and who counts as one person.
import { distinct } from "./json.js";
import { refuse } from "./refusal.js";
import { ignoring, StoreError } from "./store.js";

export const isPerson = (name) => /^(Practitioner|PractitionerRole|Patient|RelatedPerson)\//.test(name ?? "");

/** The token's fhirUser, or undefined if it has none. */
export async function identify(store) {
  const { introspection_endpoint: endpoint } = await store.get(".well-known/smart-configuration");
  if (!endpoint || new URL(endpoint).origin !== new URL(store.base).origin) refuse("unauthenticated", "The Store does not introspect its tokens.");
  const request = { method: "POST", redirect: "error", headers: { Authorization: `Bearer ${store.token}` }, body: new URLSearchParams({ token: store.token }) };
  const response = await fetch(endpoint, request).catch(() => Promise.reject(new StoreError(0)));
  if (response.status >= 500) throw new StoreError(response.status);
  const { active, fhirUser } = response.ok ? await response.json() : {};
  if (active !== true) refuse("unauthenticated", "The token is not active.");
  return store.local(fhirUser);
}

export async function personOf(store, reference) {
  const name = store.local(reference) ?? reference;
  const role = store.local(name)?.startsWith("PractitionerRole/") && (await store.read(name));
  return (role && store.local(role.practitioner?.reference)) || name;
}

function isCurrent({ start, end } = {}) {
  const covers = (date) => (date.includes("T") ? new Date(date) >= Date.now() : date >= new Date().toISOString().slice(0, date.length));
  return !(new Date(start) > Date.now()) && (!end || covers(end));
}

export async function qualificationsOf(store, caller) {
  const read = (name) => store.read(name).catch(ignoring(403));
  const role = caller.startsWith("PractitionerRole/") ? await read(caller) : undefined;
  const person = await personOf(store, caller);
  const held = person.startsWith("Practitioner/") ? ((await read(person))?.qualification ?? []) : [];
  const concepts = held.filter(({ period }) => isCurrent(period)).map(({ code }) => code);
  if (role && role.active !== false && isCurrent(role.period)) concepts.push(...(role.code ?? []));
  const codings = concepts.flatMap(({ coding = [] }) => coding).filter(({ system, code }) => system && code);
  return distinct(codings.map(({ system, code }) => ({ system, code })));
}
