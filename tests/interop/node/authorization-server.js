// The package oidc-provider as a SMART authorization server on a free loopback port.
// It reads one line of settings, prints its issuer, and ends when standard input closes.
// Each later line names a client and an account, and is answered with a refresh token.
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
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
  scopes: ['openid', 'offline_access', ...scopes],
  enabledJWA: { clientAuthSigningAlgValues: ['RS384', 'ES384'] },
  features: {
    clientCredentials: { enabled: true },
    introspection: { enabled: true, allowedPolicy: () => true },
    revocation: { enabled: true },
  },
  rotateRefreshToken: true,
  ttl: { AccessToken: lifetime, ClientCredentials: lifetime },
});
server.on('request', provider.callback());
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
