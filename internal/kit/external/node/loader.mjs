// Loads an adapter module so that its import of the SDK needs nothing installed.

import { spawnSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import Module from 'node:module';
import { pathToFileURL } from 'node:url';

const hooksURL = process.env.DRYFIT_NODE_HOOKS ?? '';
/** @type {typeof import('./hooks.mjs')} */
const hooks = await import(hooksURL);
/** @type {typeof import('./sdk.mjs')} */
export const sdk = await import(process.env.DRYFIT_NODE_SDK ?? '');

const EXPORTS = ['default', 'descriptor', 'adapter'];

/** Redirects both import and require of the SDK. */
export function redirectSDK() {
  const commonJS = /** @type {{ _load(request: string, ...rest: unknown[]): unknown }} */ (/** @type {unknown} */ (Module));
  const load = commonJS._load;
  commonJS._load = (request, ...rest) => (hooks.isSDK(request) ? sdk : load.call(Module, request, ...rest));

  if (process.execArgv.includes('--experimental-loader')) return;
  if (typeof Module.registerHooks === 'function') {
    Module.registerHooks({ resolve: hooks.resolve });
  } else if (typeof Module.register === 'function') {
    Module.register(hooksURL);
  } else {
    // Before 18.19 and 20.6, hooks can be given only on the command line, and apply only to module input.
    const args = ['--experimental-loader', hooksURL, '--input-type=module', ...process.execArgv];
    process.exit(spawnSync(process.execPath, args, { stdio: 'inherit' }).status ?? 1);
  }
}

/**
 * Imports a module and returns what it exports under the contract's names.
 * @param {string} path
 * @returns {Promise<[name: string, value: unknown][]>}
 */
export async function importCandidates(path) {
  const real = realpathSync(path);
  let exported = await importFile(real);
  const commonJS = Module.createRequire(real).cache[real];
  if (commonJS) {
    // module.exports is the descriptor itself, or holds it under one of the names.
    const own = Object(commonJS.exports);
    exported = 'contractVersion' in own || 'create' in own ? { default: own } : own;
  }
  return EXPORTS.filter(name => exported[name] !== undefined).map(name => [name, exported[name]]);
}

/**
 * @param {string} path
 * @returns {Promise<Record<string, unknown>>}
 */
async function importFile(path) {
  const url = pathToFileURL(path).href;
  try {
    return await import(url);
  } catch (error) {
    // An older Node.js takes a .js file for CommonJS unless a package.json says otherwise.
    const moduleSyntax = /import statement outside|token 'export'|'import\.meta' outside|await is only valid/;
    if (!/\.js$/i.test(path) || !(error instanceof SyntaxError) || !moduleSyntax.test(error.message)) throw error;
    return import(url + hooks.AS_MODULE);
  }
}
