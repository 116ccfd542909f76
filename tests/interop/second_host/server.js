// A Review host of level Core with Several reviewers. README.md says how to run it.
import { createServer } from "node:http";
import { isObject, parse, write } from "./json.js";
import { answerOf, inputsOf, OPERATIONS } from "./operations.js";
import { identify } from "./people.js";
import { extension, GUIDE, now } from "./records.js";
import { Refusal, refuse } from "./refusal.js";
import { settings } from "./settings.js";
import { Store } from "./store.js";

const LARGEST_BODY = 10_000_000;

const operationsOf = (prefix) =>
  Object.keys(OPERATIONS).filter((id) => id.startsWith(prefix)).map((id) => ({ name: id.split("-")[1], definition: `${GUIDE}/OperationDefinition/${id}` }));

const CAPABILITIES = {
  resourceType: "CapabilityStatement",
  extension: ["core", "several-reviewers"].map((valueCode) => extension("conformance-level", { valueCode })),
  status: "active",
  date: now(),
  kind: "instance",
  instantiates: [`${GUIDE}/CapabilityStatement/review-host`],
  implementation: { description: "Second review host" },
  fhirVersion: "4.0.1",
  format: ["json"],
  rest: [{ mode: "server", resource: [{ type: "Bundle", operation: operationsOf("proposal") }, { type: "Task", operation: operationsOf("review") }] }],
};

async function bodyOf(request) {
  const chunks = [];
  let size = 0;
  for await (const chunk of request) if ((size += chunk.length) <= LARGEST_BODY) chunks.push(chunk);
  if (size > LARGEST_BODY) refuse("too-large", "The body is over 10 MB.");
  if (!size) return { resourceType: "Parameters" };
  const body = await Promise.resolve(Buffer.concat(chunks).toString()).then(parse).catch(() => undefined);
  return isObject(body) ? body : refuse("bad-request", "The body is not a resource in JSON.");
}

async function answer(request) {
  const path = request.url.split("?")[0].replace("%24", "$");
  if (path === "/fhir/metadata") return CAPABILITIES;
  const [, id, name] = path.match(/^\/fhir\/(?:Bundle|Task\/([A-Za-z0-9.-]{1,64}))\/\$(\w+)$/) ?? [];
  const operation = `${id ? "review" : "proposal"}-${name}`;
  if (!OPERATIONS[operation]) refuse("not-found", "There is no such operation.");
  if (request.method !== "POST" && operation !== "review-plan") refuse("bad-request", "This operation takes a POST.");
  const token = request.headers.authorization?.match(/^Bearer (\S+)$/i)?.[1] ?? refuse("unauthenticated", "There is no token.");
  const store = new Store(settings.server.replace(/\/$/, ""), token);
  const call = { store, caller: await identify(store) };
  return answerOf(operation, await OPERATIONS[operation](call, id, inputsOf(operation, await bodyOf(request))));
}

function failure(error) {
  if (error instanceof Refusal) return error;
  // Only the frames are logged, since a message may quote the chart.
  console.error(error.name, error.stack.slice(error.stack.indexOf("\n    at ")));
  return { status: 500, outcome: { resourceType: "OperationOutcome", issue: [{ severity: "fatal", code: "exception" }] } };
}

const server = createServer(async (request, response) => {
  const { status, outcome } = await answer(request).then((resource) => ({ status: 200, outcome: resource }), failure);
  response.writeHead(status, { "Content-Type": "application/fhir+json", "Cache-Control": "no-store" }).end(write(outcome));
});
server.listen(Number(settings.port), "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}/fhir`));
