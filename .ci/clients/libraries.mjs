// Connects one client library to each server, as its own manual says to, and calls every tool once.
// Usage: node libraries.mjs CLIENT < input.json, which holds {jobs, atOnce}.
// Prints {version, servers: [{offers, error}]}.
import { readFileSync } from "node:fs";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const identity = { name: "dryfit-measure", version: "1.0.0" };

// loginOf returns what a library needs to follow a challenge up to the registration.
function loginOf({ login }) {
  const redirectUrl = "http://127.0.0.1/callback";
  const nothing = () => undefined;
  const authProvider = {
    redirectUrl, clientMetadata: { redirect_uris: [redirectUrl] },
    clientInformation: nothing, saveClientInformation: nothing, tokens: nothing, saveTokens: nothing,
    redirectToAuthorization: nothing, saveCodeVerifier: nothing, codeVerifier: nothing,
  };
  return login ? { authProvider } : {};
}

// sdkTransport chooses among the transports of either TypeScript SDK.
function sdkTransport(job, { StdioClientTransport, SSEClientTransport, StreamableHTTPClientTransport }) {
  if (!job.url) return new StdioClientTransport({ command: job.command, args: job.args });
  const Transport = job.old ? SSEClientTransport : StreamableHTTPClientTransport;
  return new Transport(new URL(job.url), loginOf(job));
}

const importAll = async (...names) => Object.assign({}, ...(await Promise.all(names.map((name) => import(name)))));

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

// Each open gets what the modules export. It returns the tools, and gives onClose what ends the connection.
const libraries = {
  "typescript-sdk-1": {
    from: "@modelcontextprotocol/sdk",
    modules: ["index", "stdio", "sse", "streamableHttp"].map((name) => `@modelcontextprotocol/sdk/client/${name}.js`),
    async open(sdk, job, onClose) {
      const client = new sdk.Client(identity);
      onClose(() => client.close());
      await client.connect(sdkTransport(job, sdk));
      return sdkTools(client);
    },
  },
  "typescript-sdk-2": {
    from: "@modelcontextprotocol/client",
    modules: ["@modelcontextprotocol/client", "@modelcontextprotocol/client/stdio"],
    async open(sdk, job, onClose) {
      const client = new sdk.Client(identity, { versionNegotiation: { mode: "auto" } });
      onClose(() => client.close());
      await client.connect(sdkTransport(job, sdk));
      return sdkTools(client);
    },
  },
  "ai-sdk": {
    from: "@ai-sdk/mcp",
    modules: ["@ai-sdk/mcp", "@ai-sdk/mcp/mcp-stdio"],
    async open({ createMCPClient, Experimental_StdioMCPTransport: Stdio }, job, onClose) {
      const { command, args, url, old } = job;
      const transport = url ? { type: old ? "sse" : "http", url, ...loginOf(job) } : new Stdio({ command, args });
      const client = await createMCPClient({ transport });
      onClose(() => client.close());
      return Object.entries(await client.tools()).map(([name, tool]) => ({
        name, description: tool.description, schema: tool.inputSchema.jsonSchema,
        call: async (input) => tool.toModelOutput({ output: await tool.execute(input, { toolCallId: "1", messages: [] }) }),
      }));
    },
  },
  "openai-agents": {
    from: "@openai/agents",
    modules: ["@openai/agents", "@modelcontextprotocol/client", "@modelcontextprotocol/client/stdio"],
    async open(agents, job, onClose) {
      const { RunContext, getAllMcpTools, setTracingDisabled } = agents;
      const { name, command, args, url, old } = job;
      setTracingDisabled(true);
      // Its own limit of 5 s would make a busy machine look like a lost server.
      const limit = job.patient ? { clientSessionTimeoutSeconds: 60 } : {};
      const Remote = old ? agents.MCPServerSSE : agents.MCPServerStreamableHttp;
      // Without errorFunction: null, a failed call becomes text for the model.
      const server = url
        ? new Remote({ name, url, errorFunction: null, ...limit, ...loginOf(job) })
        : new agents.MCPServerStdio({ name, command, args, errorFunction: null, ...limit });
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
    modules: ["@langchain/mcp-adapters"],
    async open({ MultiServerMCPClient }, job, onClose) {
      const { name, command, args, url, old } = job;
      const remote = { transport: old ? "sse" : "http", url, ...loginOf(job) };
      const mcpServers = { [name]: url ? remote : { transport: "stdio", command, args } };
      const client = new MultiServerMCPClient({ mcpServers, prefixToolNameWithServerName: false });
      onClose(() => client.close());
      return (await client.getTools()).map((tool) => ({
        name: tool.name, description: tool.description, schema: tool.schema,
        call: async (args) => (await tool.invoke({ type: "tool_call", id: "1", name: tool.name, args })).content,
      }));
    },
  },
};

const within = (limitMs, call) =>
  Promise.race([call, sleep(limitMs).then(() => Promise.reject(new Error(`no answer within ${limitMs} ms`)))]);
const messageOf = (error) => String(error?.message || error);
const lettersOf = (name) => name.replace(/[^A-Za-z0-9]/g, "");

// idleFor waits in short steps, so the time in which other servers keep this process busy does not count.
async function idleFor(ms) {
  const step = 100;
  for (let waited = 0; waited < ms; waited += step) await sleep(step);
}

async function measure(job) {
  let close = async () => {};
  try {
    const offers = await Promise.race([library.open(exported, job, (end) => (close = end)), idleFor(job.limitMs)]);
    if (!offers) return { error: `no tools within the limit of ${job.limitMs} ms` };
    for (const offer of offers) {
      const input =
        job.calls.find(({ tool }) => tool === offer.name) ?? job.calls.find(({ tool }) => lettersOf(tool) === lettersOf(offer.name));
      try {
        if (input) offer.result = JSON.stringify(await within(job.callLimitMs ?? job.limitMs, offer.call(input.arguments)));
      } catch (error) {
        offer.callError = messageOf(error);
        offer.result = JSON.stringify(error?.data);
      }
    }
    return { offers };
  } catch (error) {
    return { error: messageOf(error) };
  } finally {
    // A server that hangs may also hang the closing.
    await Promise.race([close().catch(() => {}), sleep(1000)]);
  }
}

console.log = console.info = console.debug = console.warn = console.error; // standard output is for the result
const library = libraries[process.argv[2]];
const { version } = JSON.parse(readFileSync(new URL(`node_modules/${library.from}/package.json`, import.meta.url), "utf8"));
const exported = await importAll(...library.modules);
// What a library throws in the background belongs to one server, and must not end the others.
process.on("unhandledRejection", () => {});
const { jobs, atOnce } = await json(process.stdin);
const servers = [];
const waiting = jobs.entries();
async function work() {
  for (const [index, job] of waiting) servers[index] = await measure(job);
}
// Workers start one by one, so that starting many servers does not use up the first ones' time.
const workers = [];
while (workers.length < atOnce) {
  workers.push(work());
  await sleep(5);
}
await Promise.all(workers);
process.stdout.write(JSON.stringify({ version, servers }), () => process.exit());
