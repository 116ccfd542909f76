// Medplum's FHIR router and in-memory repository on a free loopback port.
// It prints its base URL and ends when standard input closes.
// With --transactions the router is told what the real server tells it for a project that has the
// feature `transaction-bundles`. That server rolls back in PostgreSQL; here a snapshot stands in.
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { allOk, badRequest, getResourceTypes, getStatus, isOk } from '@medplum/core';
import { FhirRouter, MemoryRepository } from '@medplum/fhir-router';
import { indexSearchParameters, indexTypes } from './medplum-definitions.js';

indexTypes();
indexSearchParameters();
const router = new FhirRouter();
const transactions = process.argv.includes('--transactions');

class RollingBack extends MemoryRepository {
  async withTransaction(callback) {
    const copy = (byType, copyOf) =>
      new Map([...byType].map(([type, byId]) => [type, new Map([...byId].map(copyOf))]));
    const resources = copy(this.resources, (pair) => pair);
    const history = copy(this.history, ([id, versions]) => [id, [...versions]]);
    try {
      return await callback(this);
    } catch (error) {
      Object.assign(this, { resources, history });
      throw error;
    }
  }
}
const repository = transactions ? new RollingBack() : new MemoryRepository();
// One request at a time, or a rollback would undo another's writes.
let last = Promise.resolve();
const inTurn = (work) => (last = last.then(work, work));

// The router has no /metadata of its own, so this one lists the routes that it does have.
const interactions = (...codes) => codes.map((code) => ({ code }));
const capabilities = {
  resourceType: 'CapabilityStatement',
  status: 'active',
  date: new Date().toISOString(),
  kind: 'instance',
  software: { name: 'Medplum FHIR router' },
  implementation: { description: 'In memory' },
  fhirVersion: '4.0.1',
  format: ['json'],
  patchFormat: ['application/json-patch+json'],
  rest: [
    {
      mode: 'server',
      interaction: interactions('transaction', 'batch'),
      resource: getResourceTypes().map((type) => ({
        type,
        versioning: 'versioned',
        readHistory: true,
        interaction: interactions(
          'read', 'vread', 'update', 'patch', 'delete', 'history-instance', 'create', 'search-type',
        ),
      })),
    },
  ],
};

async function route(request) {
  const url = request.url.replace(/^\/fhir\/?/, '');
  if (url.split('?')[0] === 'metadata') return [allOk, capabilities];
  const { method, headers } = request;
  const body = ['POST', 'PUT', 'PATCH'].includes(method) ? await json(request) : undefined;
  const asked = { method, url, headers, body, pathname: '', params: {}, query: {} };
  return inTurn(() => router.handleRequest({ ...asked, config: { transactions } }, repository));
}

const server = createServer(async (request, response) => {
  const [outcome, resource] = await route(request).catch((error) => [badRequest(String(error))]);
  const status = getStatus(outcome);
  const body = (isOk(outcome) && resource) || outcome;
  const version = body.meta?.versionId;
  response.setHeader('Content-Type', 'application/fhir+json');
  if (version) response.setHeader('ETag', `W/"${version}"`);
  if (status === 201) {
    response.setHeader('Location', `${base()}/${body.resourceType}/${body.id}/_history/${version}`);
  }
  response.writeHead(status).end(JSON.stringify(body));
});
const base = () => `http://127.0.0.1:${server.address().port}/fhir`;

server.listen(0, '127.0.0.1', () => console.log(base()));
process.stdin.on('end', () => process.exit()).resume();
