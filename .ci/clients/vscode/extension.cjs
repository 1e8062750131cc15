// Runs inside VS Code. It starts every MCP server, and then has the chat offer their tools to
// the stand-in model in main.mjs, to which it reports what arrived.
const { setTimeout: sleep } = require("node:timers/promises");
const { commands, lm } = require("vscode");

// Above this, the chat may hide tools in groups, so servers share a request only up to here.
const toolsPerRequest = 60;
const serversAtOnce = 60;
const modelSelector = { vendor: "customendpoint" };

async function tell(path, message = null) {
  const reply = await fetch(process.env.DRYFIT_STAND_IN + path, {
    method: "POST",
    body: JSON.stringify(message),
  });
  return reply.json();
}

const toolsOf = (key) => lm.tools.filter((tool) => tool.source?.label === key).map(({ name }) => name);

async function until(holds) {
  while (!(await holds())) await sleep(1000);
}

// The chat's own extension is off until a user signs in or switches it on.
async function enableChat() {
  const enable = "workbench.extensions.action.enableAll";
  await until(async () => (await commands.getCommands()).includes(enable));
  await commands.executeCommand(enable);
  await until(async () => (await lm.selectChatModels(modelSelector)).length > 0);
}

// In code-server, mcp.json holds the servers of the remote user.
const idOf = (key) => `mcp.config.usrremote.${key}`;
const stop = (key) => commands.executeCommand("workbench.mcp.stopServer", idOf(key));
const start = (key) =>
  commands.executeCommand("workbench.mcp.startServer", idOf(key), { waitForLiveTools: true }).catch(() => {});

// discover lets some servers list their tools, which VS Code keeps once they are stopped.
// Stopping them matters, since some lists make VS Code ask for pages without end.
async function discover(keys, control, limitMs) {
  keys.forEach(start);
  await sleep(limitMs);
  // A busy machine makes every server late, so the wait lasts two turns of the control as well.
  for (let turn = 0; turn < 2; turn++) {
    await start(control);
    await stop(control);
  }
  keys.forEach(stop); // one that has asked for a login stops only once a person has answered
}

// discoverAll takes the first server for the control, so that one must be plain.
async function discoverAll([control, ...waiting], limitMs) {
  await start(control);
  await stop(control);
  while (waiting.length > 0) await discover(waiting.splice(0, serversAtOnce), control, limitMs);
  await sleep(2000); // the last tools are still on their way to this process
}

// chat sends one message in agent mode, with only the named tools switched on.
async function chat(names) {
  await commands.executeCommand("workbench.action.chat.newChat");
  const result = await commands.executeCommand("workbench.action.chat.open", {
    query: "Say hello.", mode: "agent", modelSelector, toolsInclude: names, blockOnResponse: true,
  });
  return { offers: await tell("/offers"), error: result?.errorDetails?.message };
}

// offer fills in what the model gets of some servers. One tool can fail the whole request,
// which is then sent again without the server that the error names, or else in two halves.
async function offer(servers) {
  const { offers, error } = await chat(servers.flatMap(({ names }) => names));
  const culprit = servers.find(({ names }) => names.some((name) => error?.includes(`tool ${name}:`)));
  if (!offers && servers.length > 1) {
    if (culprit) {
      culprit.error = error;
      return offer(servers.filter((server) => server !== culprit));
    }
    const half = servers.length >> 1;
    await offer(servers.slice(0, half));
    await offer(servers.slice(half));
    return;
  }
  if (!offers && !error) throw new Error("the chat neither asked the model nor gave a reason");
  for (const server of servers) {
    server.offers = offers?.filter(({ name }) => server.names.includes(name));
    server.error = error;
  }
}

function groupsOf(servers) {
  const groups = [];
  let count = Infinity;
  for (const server of servers.filter(({ names }) => names.length > 0)) {
    if (count + server.names.length > toolsPerRequest) {
      groups.push([]);
      count = 0;
    }
    groups.at(-1).push(server);
    count += server.names.length;
  }
  return groups;
}

async function measure() {
  const { keys, limitMs } = await tell("/jobs");
  await enableChat();
  await discoverAll(keys, limitMs);
  const servers = keys.map((key) => ({ names: toolsOf(key) }));
  for (const group of groupsOf(servers)) await offer(group);
  return servers;
}

exports.activate = () => {
  measure().then(
    (servers) => tell("/done", { servers }),
    (error) => tell("/done", { error: error.stack }),
  );
};
