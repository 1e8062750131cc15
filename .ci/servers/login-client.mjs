// The TypeScript SDK's client, run up to its login URL against each server URL in the arguments.
// It prints one line for each: that URL without its query, or "none".
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';

for (const server of process.argv.slice(2)) {
  let reached = 'none';
  const authProvider = {
    redirectUrl: 'http://127.0.0.1/callback',
    clientMetadata: { redirect_uris: ['http://127.0.0.1/callback'] },
    clientInformation: () => ({ client_id: 'test' }),
    tokens() {},
    saveCodeVerifier() {},
    redirectToAuthorization(url) { reached = url.origin + url.pathname; },
  };
  const client = new Client({ name: 'test', version: '1.0.0' });
  await client.connect(new StreamableHTTPClientTransport(new URL(server), { authProvider })).catch(() => {});
  console.log(reached);
}
