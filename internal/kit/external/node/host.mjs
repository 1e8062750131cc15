// Serves one JavaScript adapter module over the adapter protocol. It only carries
// values across: dryfit validates them.

import fs from 'node:fs';
import { basename } from 'node:path';

/** @typedef {Record<string, any>} Members */

/** @type {typeof import('./loader.mjs')} */
const loader = await import(process.env.DRYFIT_NODE_LOADER ?? '');
const modulePath = process.env.DRYFIT_NODE_MODULE ?? '';

// The module may replace these.
const { writeSync } = fs;
const { parse, stringify } = JSON;
const exit = process.exit.bind(process);

const METHODS = ['detect', 'validateConfiguration', 'resolveLaunch', 'resolveSessionLaunch', 'launchPolicy', 'capabilities'];
const MAX_DEPTH = 8;

/** A fault with one of the contract's codes. */
class Fault extends Error {
  /**
   * @param {string} code
   * @param {string} path
   * @param {string} message
   */
  constructor(code, path, message) {
    super(message);
    this.data = { code, path };
  }
}

/** @type {import('./sdk.mjs').Descriptor} */
let descriptor;
/** @type {Members[]} */
const instances = [];

/** @returns {Promise<Members>} */
async function describe() {
  const found = await loader.importCandidates(modulePath).catch(error => {
    const hint = error instanceof SyntaxError ? '; `node --check FILE` shows where' : '';
    throw new Fault('INVALID_ADAPTER_CONFIG', 'module', `does not load: ${explain(error)}${hint}`);
  });
  if (found.length !== 1) {
    const names = found.map(([name]) => name).join(' and ') || 'no descriptor';
    throw new Fault('INVALID_ADAPTER_CONFIG', 'module', `exports ${names}, and must export exactly one of default, descriptor, adapter`);
  }
  descriptor = /** @type {typeof descriptor} */ (found[0][1]);
  if (typeof descriptor !== 'object' || typeof descriptor?.create !== 'function') {
    throw new Fault('INVALID_ADAPTER_CONFIG', 'descriptor', 'must be an object with contractVersion, id, capabilities and the function create');
  }
  return { protocolVersion: 1, descriptor: plain(descriptor) };
}

/**
 * @param {Members} config
 * @returns {Members}
 */
function create(config) {
  /** @type {Members} */
  const instance = synchronous('create', () => loader.sdk.createAdapter(descriptor, config));
  if (typeof instance !== 'object' || instance === null || Array.isArray(instance)) {
    throw new Fault('INVALID_ADAPTER_CONFIG', 'create', 'must return the adapter, an object with its methods');
  }
  return { instance: instances.push(instance), methods: METHODS.filter(name => typeof instance[name] === 'function') };
}

/**
 * Runs the adapter's code, which may neither throw nor be asynchronous.
 * @param {string} method
 * @param {() => any} call
 * @returns {any}
 */
function synchronous(method, call) {
  let result;
  try {
    result = call();
  } catch (error) {
    throw new Fault('ADAPTER_METHOD_FAILED', method, `threw ${explain(error)}`);
  }
  if (typeof result?.then !== 'function') return result;
  Promise.resolve(result).catch(() => {}); // a rejection would end the process
  throw new Fault('ADAPTER_METHOD_FAILED', method, 'returned a promise, and must be synchronous');
}

/**
 * Words a thrown value, with its line in the module if the stack has one.
 * @param {any} error
 * @returns {string}
 */
function explain(error) {
  try {
    const file = basename(modulePath);
    const line = /^(?:\?[\w=]*)?(:\d+)/.exec(String(error?.stack).split(file)[1] ?? '');
    const text = error instanceof Error || typeof error?.message !== 'string' ? String(error) : error.message;
    return line ? `${text} (${file}${line[1]})` : text;
  } catch {
    return 'a value that cannot be printed';
  }
}

/**
 * Copies a value for JSON without making a wrong one look right, as toJSON and the
 * null for NaN would. What JSON cannot hold becomes an empty object.
 * @param {unknown} value
 * @param {unknown[]} [ancestors]
 * @returns {unknown}
 */
function plain(value, ancestors = []) {
  if (value === null || value === undefined) return null;
  if (typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value)) return value;
  if (typeof value !== 'object' || ancestors.includes(value) || ancestors.length === MAX_DEPTH) return {};
  const path = [...ancestors, value];
  if (Array.isArray(value)) return Array.from(value, item => plain(item, path));
  return Object.fromEntries(members(value).map(([key, member]) => [key, plain(member, path)]));
}

/**
 * Lists what a host written in JavaScript could read from an object: its own
 * members, and the getters and data that it inherits, but no methods of its class.
 * @param {Members} object
 * @returns {[string, unknown][]}
 */
function members(object) {
  const found = new Map(Object.entries(object));
  for (let parent = Object.getPrototypeOf(object); parent && parent !== Object.prototype; parent = Object.getPrototypeOf(parent)) {
    for (const key of Object.getOwnPropertyNames(parent)) {
      if (found.has(key) || key === '__proto__') continue;
      const member = object[key];
      if (typeof member !== 'function') found.set(key, member);
    }
  }
  return [...found];
}

/**
 * @param {string} method
 * @param {Members} params
 * @returns {unknown}
 */
function dispatch(method, { instance, ...request }) {
  const fixture = (request.config ?? request).conformanceFixture;
  Object.freeze(Object.freeze(fixture)?.prefix);
  switch (method) {
    case 'hello':
      return { execPath: process.execPath };
    case 'describe':
      return describe();
    case 'create':
      return create(request.config);
    default:
      return plain(synchronous(method, () => instances[instance - 1][method](request)));
  }
}

/** @param {string} line */
async function answer(line) {
  const { id, method, params } = parse(line);
  /** @type {Members} */
  const reply = { jsonrpc: '2.0', id };
  try {
    reply.result = await dispatch(method, params);
  } catch (error) {
    reply.error = error instanceof Fault ? { code: -32000, message: error.message, data: error.data } : { code: -32000, message: explain(error) };
  }
  // The module may have left a line unfinished, so the reply starts a fresh one.
  const bytes = Buffer.from(`\n${stringify(reply)}\n`);
  for (let sent = 0; sent < bytes.length; ) {
    try {
      sent += writeSync(1, bytes, sent);
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'EAGAIN') exit(1);
    }
  }
}

/** Removes the traces of how the host was started, so that the module sees a usual process. */
function tidy() {
  for (const name of ['HOST', 'LOADER', 'HOOKS', 'SDK', 'MODULE']) delete process.env[`DRYFIT_NODE_${name}`];
  for (const name of ['require', 'module', 'exports', '__filename', '__dirname']) Reflect.deleteProperty(globalThis, name);
  process.execArgv = [];
  process.argv[1] = 'dryfit';
  // A buffered write to stdout could land in the middle of a reply.
  Object.defineProperty(process, 'stdout', { configurable: true, get: () => process.stderr });
}

loader.redirectSDK();
tidy();

let pending = '';
process.stdin.setEncoding('utf8').on('end', () => exit(0)).on('data', chunk => {
  const lines = String(chunk).split('\n');
  lines[0] = pending + lines[0];
  pending = lines.pop() ?? '';
  lines.forEach(answer);
});
