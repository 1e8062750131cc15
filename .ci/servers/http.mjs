// A plain server on a TypeScript SDK, for the interoperability tests.
// Usage: node http.mjs (v1 | v2) (stateless | stateful | sse | modern-only)
// It prints its URL, and then "called" whenever a tool, prompt or resource is used.
import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { z } from 'zod';

const [sdk, mode] = process.argv.slice(2);
const v1 = path => import(`@modelcontextprotocol/sdk/server/${path}.js`);
const api = sdk === 'v1'
  ? { ...await v1('mcp'), ...await v1('streamableHttp'), ...await v1('sse') }
  : { ...await import('@modelcontextprotocol/server'), ...await import('@modelcontextprotocol/node') };
const Transport = api.StreamableHTTPServerTransport ?? api.NodeStreamableHTTPServerTransport;

function build() {
  const server = new api.McpServer({ name: `typescript-${sdk}`, version: '1.0.0' });
  const used = () => { console.log('called'); return { content: [], contents: [], messages: [] }; };
  const schema = shape => (sdk === 'v1' ? shape : z.object(shape));
  const Folder = z.object({ name: z.string(), get children() { return z.array(Folder); } });
  server.registerTool('search', {
    description: 'Searches the notes.',
    inputSchema: schema({
      query: z.string().min(1), owner: z.email().optional(), since: z.iso.datetime().nullable(), within: Folder,
      sort: z.enum(['new', 'top']).default('new'), range: z.array(z.number()).length(2), extra: z.record(z.string(), z.unknown()),
    }),
    outputSchema: schema({ total: z.number().int() }),
  }, used);
  server.registerTool('delete_notes', { description: 'Deletes every note.', annotations: { destructiveHint: true } }, used);
  server.registerPrompt('summarise', { argsSchema: schema({ topic: z.string() }) }, used);
  server.registerResource('readme', 'file:///readme.md', { mimeType: 'text/markdown' }, used);
  server.registerResource('note', new api.ResourceTemplate('notes://{id}', { list: undefined }), {}, used);
  return server;
}

const sessions = new Map();
async function connected(transport) {
  await build().connect(transport);
  return transport;
}

const handlers = {
  async stateless(req, res) {
    await (await connected(new Transport({ sessionIdGenerator: undefined }))).handleRequest(req, res);
  },
  async stateful(req, res) {
    const transport = sessions.get(req.headers['mcp-session-id']) ?? await connected(new Transport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: id => { sessions.set(id, transport); console.log('opened'); },
      onsessionclosed: () => console.log('closed'),
    }));
    await transport.handleRequest(req, res);
  },
  async sse(req, res) {
    const session = sessions.get(new URL(req.url, 'http://localhost').searchParams.get('sessionId'));
    if (session) return session.handlePostMessage(req, res);
    if (req.method !== 'GET') return res.writeHead(404).end();
    const transport = new api.SSEServerTransport('/messages', res);
    sessions.set(transport.sessionId, transport);
    await connected(transport);
  },
};
if (sdk === 'v2') {
  handlers.stateless = api.toNodeHandler(api.createMcpHandler(build));
  handlers['modern-only'] = api.toNodeHandler(api.createMcpHandler(build, { legacy: 'reject' }));
}

const listener = createServer(handlers[mode]).listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${listener.address().port}/mcp`));
process.stdin.on('end', () => process.stdout.write('', () => process.exit(0))).resume();
