// A server behind a login on the TypeScript SDK, for the interoperability tests.
// Usage: node login.mjs (router | oidc-provider)
// It prints its URL, and then "acted" for each request that is neither to /mcp nor for metadata.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { InvalidTokenError } from '@modelcontextprotocol/sdk/server/auth/errors.js';
import { requireBearerAuth } from '@modelcontextprotocol/sdk/server/auth/middleware/bearerAuth.js';
import { metadataHandler } from '@modelcontextprotocol/sdk/server/auth/handlers/metadata.js';
import { getOAuthProtectedResourceMetadataUrl, mcpAuthRouter } from '@modelcontextprotocol/sdk/server/auth/router.js';
import { createMcpExpressApp } from '@modelcontextprotocol/sdk/server/express.js';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';

async function listen() {
  const server = createServer(req => {
    if (req.url !== '/mcp' && !req.url.startsWith('/.well-known/')) console.log('acted');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { server, origin: `http://127.0.0.1:${server.address().port}` };
}

const provider = {
  clientsStore: { getClient() {}, registerClient: client => client },
  async verifyAccessToken(token) {
    if (!token.startsWith('valid-')) throw new InvalidTokenError(`${token} is unknown`);
    return { token, clientId: 'test', scopes: [], expiresAt: Date.now() / 1000 + 3600 };
  },
};

const { server, origin } = await listen();
const resource = new URL('/mcp', origin);
const resourceMetadataUrl = getOAuthProtectedResourceMetadataUrl(resource);
const app = createMcpExpressApp();
if (process.argv[2] === 'router') {
  app.use(mcpAuthRouter({ provider, issuerUrl: new URL(origin), resourceServerUrl: resource }));
} else {
  console.info = console.warn = () => {}; // its advice on development settings
  const { default: Provider } = await import('oidc-provider');
  const issuer = await listen();
  issuer.server.on('request', new Provider(issuer.origin, { features: { registration: { enabled: true } } }).callback());
  app.use(new URL(resourceMetadataUrl).pathname, metadataHandler({ resource: resource.href, authorization_servers: [issuer.origin] }));
}
app.all('/mcp', requireBearerAuth({ verifier: provider, resourceMetadataUrl }), async (req, res) => {
  const mcp = new McpServer({ name: 'protected', version: '1.0.0' });
  mcp.registerTool('search', { description: 'Searches the notes.' }, () => ({ content: [] }));
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
  await mcp.connect(transport);
  await transport.handleRequest(req, res, req.body);
});
server.on('request', app);

console.log(resource.href);
process.stdin.on('end', () => process.stdout.write('', () => process.exit(0))).resume();
