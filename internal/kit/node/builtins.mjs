// Descriptors of the built-in adapters. Their instances pass each call to dryfit.

import { ask } from './channel.mjs';
import { facts } from './facts.mjs';
import { plain } from './values.mjs';

/** @typedef {import('./values.mjs').Members} Members */

/**
 * @param {string} id
 * @param {Members} given
 * @returns {any}
 */
function createBuiltin(id, given) {
  const config = plain(given);
  /** @type {{ methods: string[] }} */
  const { methods } = ask('builtin', { id, config });
  /** @param {string} method */
  const forward = method => (request = {}) => {
    return ask('builtin', { id, config, method, request: plain({ root: process.cwd(), ...request }) });
  };
  return Object.fromEntries(methods.map(method => [method, forward(method)]));
}

/** @type {Readonly<Record<string, import('./types.mjs').Descriptor>>} */
export const BUILTIN_ADAPTER_DESCRIPTORS = Object.freeze(Object.fromEntries(facts.builtins.map(({ contractVersion, id, capabilities }) => [
  id,
  Object.freeze({ contractVersion, id, capabilities: Object.freeze(capabilities), create: (config = {}) => createBuiltin(id, config) }),
])));

export const CODEX_CLI_ADAPTER_DESCRIPTOR = BUILTIN_ADAPTER_DESCRIPTORS['codex-cli'];
export const ANTIGRAVITY_CLI_ADAPTER_DESCRIPTOR = BUILTIN_ADAPTER_DESCRIPTORS['antigravity-cli'];
export const GENERIC_CLI_ADAPTER_DESCRIPTOR = BUILTIN_ADAPTER_DESCRIPTORS['generic-cli'];
