// A synchronous line to dryfit, which holds the rules. Node.js cannot wait for a
// pipe, so a worker talks to the helper process while this thread sleeps.

import { runInNewContext } from 'node:vm';
import { MessageChannel, Worker, receiveMessageOnPort } from 'node:worker_threads';
import { AdapterContractError } from './errors.mjs';
import { facts } from './facts.mjs';
import { failureOf } from './serve.mjs';

/** @typedef {import('./values.mjs').Members} Members */
/** @typedef {{ port: import('node:worker_threads').MessagePort, arrived: Int32Array }} Line */

// How much longer than a call's deadline the helper may stay silent on a busy machine.
const PATIENCE_MS = 120_000;
// Lets dryfit's own deadline pass first, since it words the failure.
const DEADLINE_SLACK_MS = 500;

const { parse, stringify } = JSON;

/** @type {Line | undefined} */
let line;
let lastID = 0;
/**
 * Replies that came while a nested question was waiting for its own.
 * @type {Map<number, Members>}
 */
const replies = new Map();

/** The worker's whole program. It runs from its source text, so it uses nothing outside itself. */
async function relay() {
  const { spawn } = await import('node:child_process');
  const { createInterface } = await import('node:readline');
  const { workerData } = await import('node:worker_threads');
  const { port, arrived, helper, helperArgs, env } = workerData;
  /** @param {string | null} text */
  const deliver = text => {
    port.postMessage(text);
    Atomics.add(arrived, 0, 1);
    Atomics.notify(arrived, 0);
  };
  // Detached, the helper outlives a Ctrl-C, and removes its fixtures once its input ends.
  const child = spawn(helper, helperArgs, { env, stdio: ['pipe', 'pipe', 'ignore'], detached: true, windowsHide: true });
  child.on('error', () => deliver(null)).on('close', () => deliver(null));
  child.stdin.on('error', () => {}); // 'close' reports it
  createInterface({ input: child.stdout }).on('line', deliver);
  port.on('message', (/** @type {string} */ text) => child.stdin.write(`${text}\n`));
}

/** @returns {Line} */
function connect() {
  const { port1, port2 } = new MessageChannel();
  const arrived = new Int32Array(new SharedArrayBuffer(4));
  const workerData = { port: port2, arrived, helper: facts.helper, helperArgs: facts.helperArgs, env: { ...process.env } };
  new Worker(`(${relay})()`, { eval: true, execArgv: [], env: {}, workerData, transferList: [port2] }).unref();
  return { port: port1, arrived };
}

/**
 * Waits for the helper's next message.
 * @param {Line} from
 * @param {number} limitMs
 * @returns {Members}
 */
function receive({ port, arrived }, limitMs) {
  for (;;) {
    const seen = Atomics.load(arrived, 0);
    const received = receiveMessageOnPort(port);
    if (received?.message === null) {
      line = undefined;
      throw new Error("dryfit's helper process did not start, or has ended");
    }
    if (received) return parse(received.message);
    if (Atomics.wait(arrived, 0, seen, limitMs) === 'timed-out') {
      throw new Error(`dryfit's helper process did not answer within the limit of ${limitMs / 1000} s`);
    }
  }
}

/**
 * Asks dryfit a question, and throws an AdapterContractError if it refuses.
 * @param {string} method
 * @param {Members} params
 * @param {(method: string, params: Members) => unknown} [serve] Answers the calls that dryfit makes meanwhile.
 * @param {number} [timeoutMs] The deadline of each such call.
 * @returns {any}
 */
export function ask(method, params, serve = () => null, timeoutMs = facts.timeoutMs) {
  line ??= connect();
  const own = line;
  const id = ++lastID;
  own.port.postMessage(stringify({ jsonrpc: '2.0', id, method, params }));
  while (!replies.has(id)) {
    const message = receive(own, timeoutMs + PATIENCE_MS);
    if (message.method === undefined) {
      replies.set(message.id, message);
    } else {
      own.port.postMessage(stringify(answer(message, serve, timeoutMs)));
    }
  }
  const { result, error } = replies.get(id) ?? {};
  replies.delete(id);
  if (!error) return result;
  const { code = 'ADAPTER_METHOD_FAILED', path = '' } = error.data ?? {};
  throw new AdapterContractError(code, path ? `${path}: ${error.message}` : error.message, { path });
}

/**
 * @param {Members} call
 * @param {(method: string, params: Members) => unknown} serve
 * @param {number} timeoutMs
 * @returns {Members}
 */
function answer({ id, method, params }, serve, timeoutMs) {
  try {
    // Only the timeout of vm can end an endless loop on this thread.
    const result = runInNewContext('call()', { call: () => serve(method, params) }, {
      timeout: timeoutMs + DEADLINE_SLACK_MS,
      displayErrors: false,
    });
    return { jsonrpc: '2.0', id, result };
  } catch (error) {
    return { jsonrpc: '2.0', id, error: failureOf(error) };
  }
}
