// Serves one JavaScript adapter module over the adapter protocol. It only carries
// values across: dryfit validates them.

import fs from 'node:fs';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { AdapterContractError } from './errors.mjs';
import { facts } from './facts.mjs';
import { AS_MODULE } from './hooks.mjs';
import { explain, failureOf, serveAdapter } from './serve.mjs';
import { plain } from './values.mjs';

/** @typedef {import('./values.mjs').Members} Members */

// The module may replace these.
const { writeSync } = fs;
const { parse, stringify } = JSON;
const exit = process.exit.bind(process);

const EXPORTS = ['default', 'descriptor', 'adapter'];

/** @type {ReturnType<typeof serveAdapter>} */
let serve;

/**
 * @param {string} path
 * @param {string} message
 */
function invalid(path, message) {
  return new AdapterContractError('INVALID_ADAPTER_CONFIG', message, { path });
}

/** @returns {Promise<Members>} */
async function describe() {
  const found = await importCandidates(facts.module).catch(error => {
    if (error instanceof AdapterContractError && error.details.path) throw error;
    const hint = error instanceof SyntaxError ? '; `node --check FILE` shows where' : '';
    throw invalid('module', `does not load: ${explain(error)}${hint}`);
  });
  if (found.length !== 1) {
    const names = found.map(([name]) => name).join(' and ') || 'no descriptor';
    throw invalid('module', `exports ${names}, and must export exactly one of default, descriptor, adapter`);
  }
  const exported = found[0][1];
  const descriptor = typeof exported === 'function' ? exported.descriptor : exported;
  if (typeof descriptor !== 'object' || typeof descriptor?.create !== 'function') {
    throw invalid('descriptor', 'must be an object with contractVersion, id, capabilities and the function create');
  }
  serve = serveAdapter(descriptor);
  return { protocolVersion: 1, descriptor: plain(descriptor) };
}

/**
 * Imports a module and returns what it exports under the contract's names, or
 * else the classes that carry a descriptor.
 * @param {string} path
 * @returns {Promise<[name: string, value: any][]>}
 */
async function importCandidates(path) {
  const real = fs.realpathSync(path);
  let exported = await importFile(real);
  const commonJS = createRequire(real).cache[real];
  if (commonJS) {
    // module.exports is the descriptor itself, or holds it under one of the names.
    const own = Object(commonJS.exports);
    const isDescriptor = 'contractVersion' in own || 'create' in own;
    exported = isDescriptor ? { default: own } : own;
  }
  const names = EXPORTS.filter(name => exported[name] !== undefined);
  if (names.length > 0) return names.map(name => [name, exported[name]]);
  return Object.entries(exported).filter(([, value]) => typeof value === 'function' && value.descriptor);
}

/**
 * @param {string} path
 * @returns {Promise<Members>}
 */
async function importFile(path) {
  const url = pathToFileURL(path).href;
  try {
    return await import(url);
  } catch (error) {
    // An older Node.js takes a .js file for CommonJS unless a package.json says otherwise.
    const moduleSyntax = /import statement outside|token 'export'|'import\.meta' outside|await is only valid/;
    if (!/\.js$/i.test(path) || !(error instanceof SyntaxError) || !moduleSyntax.test(error.message)) throw error;
    return import(url + AS_MODULE);
  }
}

/**
 * @param {string} method
 * @param {Members} params
 * @returns {unknown}
 */
function dispatch(method, params) {
  if (method === 'hello') return { execPath: process.execPath };
  return method === 'describe' ? describe() : serve(method, params);
}

/** @param {string} line */
async function answer(line) {
  const { id, method, params } = parse(line);
  /** @type {Members} */
  const reply = { jsonrpc: '2.0', id };
  try {
    reply.result = await dispatch(method, params);
  } catch (error) {
    reply.error = failureOf(error);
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
  for (const name of Object.keys(process.env)) {
    if (name.startsWith('DRYFIT_NODE_')) delete process.env[name];
  }
  for (const name of ['require', 'module', 'exports', '__filename', '__dirname']) Reflect.deleteProperty(globalThis, name);
  process.execArgv = [];
  process.argv[1] = 'dryfit';
  // A buffered write to stdout could land in the middle of a reply.
  Object.defineProperty(process, 'stdout', { configurable: true, get: () => process.stderr });
}

tidy();

let pending = '';
process.stdin.setEncoding('utf8').on('end', () => exit(0)).on('data', chunk => {
  const lines = String(chunk).split('\n');
  lines[0] = pending + lines[0];
  pending = lines.pop() ?? '';
  lines.forEach(answer);
});
