// Gives MCP servers to VS Code, as code-server runs it in headless Chromium, and records the
// tools that its chat sends a stand-in model. Its input and output are those of libraries.mjs.
// Usage: node main.mjs FOLDER < input.json, in an empty home. FOLDER holds code-server.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { homedir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";

const home = homedir();
const vscode = join(process.argv[2], "lib/vscode");
const { jobs } = await json(process.stdin);
const keys = jobs.map((_, index) => `k${index}`);
const done = Promise.withResolvers();
const limitMinutes = 30;
setTimeout(() => done.reject(new Error(`no result in ${limitMinutes} minutes`)), limitMinutes * 60_000);

// offers holds the tools of the latest request that had any, until the extension asks for them.
let offers = null;

function answerAsModel({ tools }, response) {
  if (tools?.length) {
    offers = tools.map(({ function: { name, description, parameters } }) => ({ name, description, schema: parameters }));
  }
  const choice = { index: 0, delta: { role: "assistant", content: "Hello." }, finish_reason: "stop" };
  response.writeHead(200, { "Content-Type": "text/event-stream" });
  response.end(`data: ${JSON.stringify({ id: "reply", choices: [choice] })}\n\ndata: [DONE]\n\n`);
}

const routes = {
  "/v1/chat/completions": answerAsModel,
  "/jobs": (_, response) => response.end(JSON.stringify({ keys, limitMs: jobs[0].limitMs })),
  "/offers": (_, response) => {
    response.end(JSON.stringify(offers));
    offers = null;
  },
  "/done": done.resolve,
};

// The stand-in is also the proxy, which refuses all that is meant for another host.
const standIn = createServer(async (request, response) => {
  if (Object.hasOwn(routes, request.url)) routes[request.url](await json(request), response);
  else response.writeHead(403).end();
});
standIn.on("connect", (_, socket) => socket.on("error", () => {}).end("HTTP/1.1 403 Forbidden\r\n\r\n"));
await once(standIn.listen(0, "127.0.0.1"), "listening");
const origin = `http://127.0.0.1:${standIn.address().port}`;

function furnishHome() {
  const entryOf = ({ url, old, command, args }) => (url ? { type: old ? "sse" : "http", url } : { command, args });
  const model = {
    id: "stand-in", name: "stand-in", url: `${origin}/v1/chat/completions`,
    toolCalling: true, vision: false, maxInputTokens: 10_000_000, maxOutputTokens: 4000,
  };
  const files = {
    "settings.json": { "chat.mcp.autostart": "never", "git.enabled": false, "workbench.startupEditor": "none" },
    "chatLanguageModels.json": [{ name: "stand-in", vendor: "customendpoint", apiType: "chat-completions", models: [model] }],
    "mcp.json": { servers: Object.fromEntries(jobs.map((job, index) => [keys[index], entryOf(job)])) },
  };
  mkdirSync(join(home, "project"));
  mkdirSync(join(home, "data/User"), { recursive: true });
  for (const [name, value] of Object.entries(files)) {
    writeFileSync(join(home, "data/User", name), JSON.stringify(value));
  }
  cpSync(import.meta.dirname, join(home, "extensions/measure"), { recursive: true });
}

// start runs a program in a process group of its own, which ends with this script.
function start(program, args) {
  const proxies = { HTTP_PROXY: origin, HTTPS_PROXY: origin, NO_PROXY: "127.0.0.1,localhost" };
  const env = { ...process.env, ...proxies, DRYFIT_STAND_IN: origin };
  const child = spawn(program, args, { env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
  child.on("error", done.reject);
  child.on("exit", (code) => done.reject(new Error(`${program} exited with ${code}`)));
  process.on("exit", () => child.exitCode === null && process.kill(-child.pid, "SIGKILL"));
  return child;
}

function openWindow(address) {
  start("chromium", [
    "--headless", "--no-sandbox", "--disable-gpu", "--remote-debugging-port=0", `--proxy-server=${origin}`,
    "--window-size=1200,800", `--user-data-dir=${join(home, "chromium")}`, `${address}/?folder=${join(home, "project")}`,
  ]);
}

for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));
furnishHome();
const server = start(process.execPath, [
  join(vscode, "out/server-main.js"), "--host=127.0.0.1", "--port=0", "--without-connection-token",
  "--accept-server-license-terms", "--disable-workspace-trust", "--telemetry-level=off", "--log=off",
  `--user-data-dir=${join(home, "data")}`, `--extensions-dir=${join(home, "extensions")}`,
]);
createInterface(server.stdout).on("line", (line) => {
  const port = /^Web UI available at http:\/\/localhost:(\d+)/.exec(line)?.[1];
  if (port) openWindow(`http://127.0.0.1:${port}`);
});

const { servers, error } = await done.promise;
if (error) throw new Error(error);
for (const offer of servers.flatMap((server) => server.offers ?? [])) {
  offer.name = offer.name.replace(/^mcp_[^_]*_/, "");
}
const { version } = JSON.parse(readFileSync(join(vscode, "package.json"), "utf8"));
process.stdout.write(JSON.stringify({ version, servers }), () => process.exit());
