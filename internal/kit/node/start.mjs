// Runs before the user's code, and makes both import and require of the SDK give dryfit's own.

import { spawnSync } from 'node:child_process';
import Module from 'node:module';

const isHost = import.meta.url.startsWith('data:');
const hooksURL = isHost ? (process.env.DRYFIT_NODE_HOOKS ?? '') : new URL('hooks.mjs', import.meta.url).href;
/** @type {typeof import('./hooks.mjs')} */
const hooks = await import(hooksURL);

if (typeof Module.registerHooks === 'function') {
  Module.registerHooks({ resolve: hooks.resolve });
} else if (typeof Module.register === 'function') {
  Module.register(hooksURL);
} else if (!process.execArgv.includes('--experimental-loader')) {
  // Before 18.19 and 20.6, hooks can be given only on the command line, and apply only to module input.
  const args = ['--experimental-loader', hooksURL, '--input-type=module', ...process.execArgv];
  process.exit(spawnSync(process.execPath, args, { stdio: 'inherit' }).status ?? 1);
}

const sdk = await import('./sdk.mjs');
const commonJS = /** @type {{ _load(request: string, ...rest: unknown[]): unknown }} */ (/** @type {unknown} */ (Module));
const load = commonJS._load;
commonJS._load = (request, ...rest) => (hooks.isSDK(request) ? sdk : load.call(Module, request, ...rest));

if (isHost) await import('./host.mjs');
