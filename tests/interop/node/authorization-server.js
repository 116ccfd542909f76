// The package oidc-provider as a SMART authorization server on a free loopback port.
// It reads one line of settings, prints its issuer, and ends when standard input closes.
// Each later line names a client and an account, and is answered with a refresh token.
// For App Launch, an account's id is its fhirUser, and the value of `launch` is the patient's id.
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { once } from 'node:events';

// The package talks on standard output, which is for answers here.
console.info = console.error;
const { default: Provider } = await import('oidc-provider');

const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
const { clients, scopes, lifetime } = JSON.parse((await lines.next()).value);

const server = createServer().listen(0, '127.0.0.1');
await once(server, 'listening');
const provider = new Provider(`http://127.0.0.1:${server.address().port}`, {
  clients,
  scopes: ['openid', 'offline_access', 'online_access', 'launch', ...scopes],
  claims: { openid: ['sub'], fhirUser: ['fhirUser'] },
  conformIdTokenClaims: false,
  findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId, fhirUser: accountId }) }),
  extraParams: ['aud', 'launch'],
  extraTokenClaims: (_, token) => token.accountId && { fhirUser: token.accountId },
  issueRefreshToken: (_, client, code) => code.scopes.has('online_access'),
  expiresWithSession: () => false,
  pkce: { required: () => true },
  enabledJWA: { clientAuthSigningAlgValues: ['RS384', 'ES384'] },
  features: {
    devInteractions: { enabled: false },
    clientCredentials: { enabled: true },
    introspection: { enabled: true, allowedPolicy: () => true },
    revocation: { enabled: true },
  },
  rotateRefreshToken: true,
  ttl: { AccessToken: lifetime, ClientCredentials: lifetime },
});

const patients = new Map();
provider.use(async (context, next) => {
  await next();
  const patient = context.oidc?.route === 'token' && patients.get(context.oidc.entities.Grant?.jti);
  if (patient) context.body.patient = patient;
});

// The package's own page for this loads a font from the internet.
async function signIn(request, response) {
  const { params } = await provider.interactionDetails(request, response);
  if (request.method === 'GET') {
    response.setHeader('Content-Type', 'text/html');
    return response.end(`<form method="post" action="${provider.issuer}${request.url}/login">
      <label>Account <input name="account"></label><button>Continue</button></form>`);
  }
  const accountId = new URLSearchParams(await text(request)).get('account');
  if (!accountId) return provider.interactionFinished(request, response, { error: 'access_denied' });
  const grant = new provider.Grant({ clientId: params.client_id, accountId });
  grant.addOIDCScope(params.scope);
  const grantId = await grant.save();
  patients.set(grantId, params.launch);
  return provider.interactionFinished(request, response, { login: { accountId }, consent: { grantId } });
}

const answer = provider.callback();
server.on('request', (request, response) =>
  (request.url.startsWith('/interaction/') ? signIn : answer)(request, response));
console.log(JSON.stringify({ issuer: provider.issuer }));

for await (const line of lines) {
  const { clientId, accountId } = JSON.parse(line);
  const scope = ['offline_access', ...scopes].join(' ');
  const grant = new provider.Grant({ clientId, accountId });
  grant.addOIDCScope(scope);
  const client = await provider.Client.find(clientId);
  const token = new provider.RefreshToken({ client, accountId, scope, grantId: await grant.save() });
  console.log(JSON.stringify({ token: await token.save() }));
}
process.exit();
