// The Store, as one caller's token reaches it.
import { setTimeout as sleep } from "node:timers/promises";
import { parse, write } from "./json.js";
import { nameOf, now } from "./records.js";
import { Refusal } from "./refusal.js";

const REFUSALS = { 401: "unauthenticated", 403: "forbidden", 404: "not-found", 409: "wrong-state", 410: "not-found", 412: "wrong-state" };
const refusalFor = (answer) => REFUSALS[answer] ?? (answer >= 400 && answer < 500 && answer !== 429 ? "store-rejected" : "store-unavailable");

/** `answer` is the Store's HTTP status, or 0 if there was none that could be read. */
export class StoreError extends Refusal {
  constructor(answer, retryAfter) {
    super(refusalFor(answer), answer ? `The Store answered ${answer}.` : "The Store gave no answer.");
    Object.assign(this, { answer, retryAfter });
  }
  wait() {
    return sleep(Number(this.retryAfter) * 1000 || Date.parse(this.retryAfter) - Date.now() || 200);
  }
}

/** A handler that turns these answers into undefined. */
export const ignoring = (...answers) => (error) => {
  if (!answers.includes(error.answer)) throw error;
};
export const pinOf = (resource) => `W/"${resource.meta.versionId}"`;

export class Store {
  constructor(base, token) {
    Object.assign(this, { base, token });
  }

  relative(reference) {
    return reference?.startsWith?.(`${this.base}/`) ? reference.slice(this.base.length + 1) : reference;
  }

  /** The Type/id of a reference to this Store, or undefined. */
  local(reference) {
    return this.relative(reference)?.match?.(/^([A-Z][A-Za-z]+\/(?!\.\.?(?:\/|$))[A-Za-z0-9.-]{1,64})(\/_history\/[A-Za-z0-9.-]+)?$/)?.[1];
  }

  async send(method, path, body, headers) {
    const lost = () => Promise.reject(new StoreError(0));
    const response = await fetch(path ? `${this.base}${path[0] === "?" ? "" : "/"}${path}` : this.base, {
      method,
      body: body && write(body),
      redirect: "manual",
      signal: AbortSignal.timeout(20_000),
      headers: { Authorization: `Bearer ${this.token}`, Accept: "application/fhir+json", "Content-Type": "application/fhir+json",
        "Cache-Control": "no-cache", Prefer: "return=representation", ...headers },
    }).catch(lost);
    const text = await response.text().catch(lost);
    if (!response.ok) throw new StoreError(response.status, response.headers.get("Retry-After"));
    return Promise.resolve(text || "{}").then(parse).catch(lost);
  }

  async get(path, tries = 3) {
    try {
      return await this.send("GET", path);
    } catch (error) {
      if (error.code !== "store-unavailable" || tries === 1) throw error;
      await error.wait();
      return this.get(path, tries - 1);
    }
  }

  /** The record, or undefined if it is not there. */
  read(name) {
    return this.get(name).catch(ignoring(404, 410));
  }

  /** The matches of `Type?parameters`, from every page. */
  async search(query) {
    const found = [];
    for (let path = query; path; ) {
      const page = await this.get(path);
      found.push(...(page.entry ?? []).map(({ resource }) => resource));
      const next = page.link?.find(({ relation }) => relation === "next")?.url;
      if (next && !["/", "?"].some((mark) => next.startsWith(this.base + mark))) throw new StoreError(0);
      path = next?.slice(this.base.length).replace(/^\//, "");
    }
    return found.filter((resource) => resource?.resourceType === query.split("?")[0]);
  }

  find(type, parameters) {
    return this.search(`${type}?${new URLSearchParams(parameters)}`);
  }

  create(resource, unless) {
    return this.send("POST", resource.resourceType, resource, unless && { "If-None-Exist": `${new URLSearchParams(unless)}` });
  }

  /** Update under the pin of the version that was read. */
  update(resource) {
    const stamped = resource.resourceType === "Task" ? { ...resource, lastModified: now() } : resource;
    return this.send("PUT", nameOf(resource), stamped, { "If-Match": pinOf(resource) });
  }

  transact(entry) {
    return this.send("POST", "", { resourceType: "Bundle", type: "transaction", entry });
  }
}

/** Run a step that reads a record and updates it, and run it again if it loses on its pin or says that it is `repeatable`. */
export async function repeating(step, tries = 5) {
  try {
    return await step();
  } catch (error) {
    if (!([409, 412].includes(error.answer) || error.repeatable) || tries === 1) throw error;
    return repeating(step, tries - 1);
  }
}
