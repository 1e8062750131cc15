// Connects one client library to each server, as its own manual says to, and calls every tool once.
// Usage: node libraries.mjs CLIENT < jobs.json. Prints {version, servers: [{offers, error}]}.
import { readFileSync } from "node:fs";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

// A library that drops a reply which it cannot parse may wait for ever.
const listLimitMs = 30_000;
const serversAtOnce = 8;

const identity = { name: "dryfit-measure", version: "1.0.0" };

// sdkTools follows cursors, which SDK 1.x leaves to its caller.
async function sdkTools(client) {
  const tools = [];
  let cursor;
  do {
    const page = await client.listTools(cursor === undefined ? undefined : { cursor });
    tools.push(...page.tools);
    cursor = page.nextCursor;
  } while (cursor !== undefined);
  return tools.map(({ name, description, inputSchema }) => ({
    name, description, schema: inputSchema,
    call: (args) => client.callTool({ name, arguments: args }),
  }));
}

// Each open returns the tools, and gives onClose what ends the connection.
const libraries = {
  "typescript-sdk-1": {
    from: "@modelcontextprotocol/sdk",
    async open({ command, args }, onClose) {
      const { Client } = await import("@modelcontextprotocol/sdk/client/index.js");
      const { StdioClientTransport } = await import("@modelcontextprotocol/sdk/client/stdio.js");
      const client = new Client(identity);
      onClose(() => client.close());
      await client.connect(new StdioClientTransport({ command, args }));
      return sdkTools(client);
    },
  },
  "typescript-sdk-2": {
    from: "@modelcontextprotocol/client",
    async open({ command, args }, onClose) {
      const { Client } = await import("@modelcontextprotocol/client");
      const { StdioClientTransport } = await import("@modelcontextprotocol/client/stdio");
      const client = new Client(identity, { versionNegotiation: { mode: "auto" } });
      onClose(() => client.close());
      await client.connect(new StdioClientTransport({ command, args }));
      return sdkTools(client);
    },
  },
  "ai-sdk": {
    from: "@ai-sdk/mcp",
    async open({ command, args }, onClose) {
      const { createMCPClient } = await import("@ai-sdk/mcp");
      const { Experimental_StdioMCPTransport: Transport } = await import("@ai-sdk/mcp/mcp-stdio");
      const client = await createMCPClient({ transport: new Transport({ command, args }) });
      onClose(() => client.close());
      return Object.entries(await client.tools()).map(([name, tool]) => ({
        name, description: tool.description, schema: tool.inputSchema.jsonSchema,
        call: (input) => tool.execute(input, { toolCallId: "1", messages: [] }),
      }));
    },
  },
  "openai-agents": {
    from: "@openai/agents",
    async open({ name, command, args }, onClose) {
      const { MCPServerStdio, RunContext, getAllMcpTools, setTracingDisabled } = await import("@openai/agents");
      setTracingDisabled(true);
      // Without errorFunction: null, a failed call becomes text for the model.
      const server = new MCPServerStdio({ name, command, args, errorFunction: null });
      onClose(() => server.close());
      await server.connect();
      return (await getAllMcpTools([server])).map((tool) => ({
        name: tool.name, description: tool.description, schema: tool.parameters,
        call: (input) => tool.invoke(new RunContext(), JSON.stringify(input)),
      }));
    },
  },
  langchain: {
    from: "@langchain/mcp-adapters",
    async open({ name, command, args }, onClose) {
      const { MultiServerMCPClient } = await import("@langchain/mcp-adapters");
      const mcpServers = { [name]: { transport: "stdio", command, args } };
      const client = new MultiServerMCPClient({ mcpServers, prefixToolNameWithServerName: false });
      onClose(() => client.close());
      return (await client.getTools()).map((tool) => ({
        name: tool.name, description: tool.description, schema: tool.schema,
        call: (input) => tool.invoke(input),
      }));
    },
  },
};

const messageOf = (error) => String(error?.message || error);
const lettersOf = (name) => name.replace(/[^A-Za-z0-9]/g, "");

async function measure(library, job) {
  let close = async () => {};
  try {
    const offers = await Promise.race([library.open(job, (end) => (close = end)), sleep(listLimitMs)]);
    if (!offers) return { error: `no tools within the limit of ${listLimitMs} ms` };
    for (const offer of offers) {
      const input =
        job.calls.find(({ tool }) => tool === offer.name) ?? job.calls.find(({ tool }) => lettersOf(tool) === lettersOf(offer.name));
      if (input) await offer.call(input.arguments).catch((error) => (offer.callError = messageOf(error)));
    }
    return { offers };
  } catch (error) {
    return { error: messageOf(error) };
  } finally {
    await close();
  }
}

console.log = console.warn = console.error; // standard output is for the result
const library = libraries[process.argv[2]];
const { version } = JSON.parse(readFileSync(new URL(`node_modules/${library.from}/package.json`, import.meta.url), "utf8"));
const servers = [];
const waiting = (await json(process.stdin)).entries();
async function work() {
  for (const [index, job] of waiting) servers[index] = await measure(library, job);
}
await Promise.all(Array.from({ length: serversAtOnce }, work));
process.stdout.write(JSON.stringify({ version, servers }), () => process.exit());
