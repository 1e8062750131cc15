// Plain tools on a TypeScript SDK, over stdio, for the tests of `dryfit call`.
// Usage: node tools.mjs (v1 | v2)
import { z } from 'zod';

const isV1 = process.argv[2] === 'v1';
const from = isV1
  ? ['@modelcontextprotocol/sdk/server/mcp.js', '@modelcontextprotocol/sdk/server/stdio.js']
  : ['@modelcontextprotocol/server', '@modelcontextprotocol/server/stdio'];
const api = Object.assign({}, ...await Promise.all(from.map(name => import(name))));

function build() {
  const server = new api.McpServer({ name: 'tides', version: '1.0.0' });
  const schema = shape => (isV1 ? shape : z.object(shape));
  const text = words => [{ type: 'text', text: words }];
  const tool = (name, output, run) => server.registerTool(name, {
    description: 'Reads a tide gauge.',
    annotations: { readOnlyHint: true },
    inputSchema: schema({ port: z.string() }),
    ...(output && { outputSchema: schema(output) }),
  }, run);
  tool('text', undefined, ({ port }) => ({ content: text(`High tide in ${port} is at noon.`) }));
  tool('record', { port: z.string(), height: z.number(), at: z.iso.datetime(), note: z.string().nullable() }, ({ port }) => {
    const reading = { port, height: 2.5, at: new Date(0).toISOString(), note: null };
    return { content: text(JSON.stringify(reading, null, 2)), structuredContent: reading };
  });
  tool('nothing', undefined, () => ({ content: [] }));
  tool('broken', undefined, () => { throw new Error('the gauge is down'); });
  return server;
}

if (isV1) await build().connect(new api.StdioServerTransport());
else api.serveStdio(build);
