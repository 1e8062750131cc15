// Builds a server around each line of zod code, with zod 3 and 4 on both TypeScript SDKs.
// Reads a JSON list of lines, and prints {stack: [tool or {error}]}.
import { json } from "node:stream/consumers";
import { McpServer as Server1 } from "@modelcontextprotocol/sdk/server/mcp.js";
import { McpServer as Server2 } from "@modelcontextprotocol/server";
import * as zod3 from "zod/v3";
import * as zod4 from "zod/v4";

const stacks = {
  "zod 3 on the SDK 1.x": [zod3, Server1],
  "zod 4 on the SDK 1.x": [zod4, Server1],
  "zod 4 on the SDK 2.x": [zod4, Server2],
};

// A line is a whole input schema, or the type of both a parameter and a field of the result.
function schemasOf(line, z) {
  const object = `z.object({ query: ${line} })`;
  const members = line.startsWith("inputSchema:") ? line : `inputSchema: ${object}, outputSchema: ${object}`;
  return new Function("z", `return { ${members} }`)(z);
}

async function toolOf(line, z, Server) {
  const identity = { name: "examples", version: "1.0.0" };
  const server = new Server(identity);
  const description = "Looks it up.\n\nArgs:\n  query: What to look for.";
  server.registerTool("probe", { description, ...schemasOf(line, z) }, () => ({ content: [] }));
  const transport = { start() {}, close() {} };
  await server.connect(transport);
  const ask = (method, params) =>
    new Promise((resolve) => {
      transport.send = async (reply) => resolve(reply);
      transport.onmessage({ jsonrpc: "2.0", id: method, method, params });
    });
  await ask("initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: identity });
  const { result, error } = await ask("tools/list", {});
  return result?.tools[0] ?? { error: error.message };
}

const lines = await json(process.stdin);
const tools = {};
for (const [name, [z, Server]] of Object.entries(stacks)) {
  const build = (line) => toolOf(line, z, Server).catch((error) => ({ error: error.message }));
  tools[name] = await Promise.all(lines.map(build));
}
console.log(JSON.stringify(tools));
