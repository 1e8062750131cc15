// What dryfit tells its JavaScript before it starts.

import { execFileSync } from 'node:child_process';
import { createRequire } from 'node:module';

/**
 * @typedef {object} Facts
 * @property {string} helper The program that answers for the SDK.
 * @property {string[]} helperArgs
 * @property {string} module The adapter module that this process hosts, or empty.
 * @property {number} contractVersion
 * @property {number} kitVersion
 * @property {number} timeoutMs The deadline of one call into an adapter.
 * @property {string} marker
 * @property {string} prompt
 * @property {{ contractVersion: number, id: string, capabilities: import('./types.mjs').Capabilities }[]} builtins
 */

// dryfit fills this in when it supplies the SDK itself. In the npm package it stays as it is.
const supplied = 'FACTS';

/** @returns {Facts} */
function askInstalledBinary() {
  const binary = createRequire(import.meta.url)('../../../npm/programs.cjs').locate('dryfit');
  const options = { input: '{"id": 1, "method": "facts"}\n', timeout: 120_000, windowsHide: true };
  const reply = execFileSync(binary, ['--role=sdk-helper'], options);
  return JSON.parse(String(reply)).result;
}

/** @type {Facts} */
export const facts = supplied.startsWith('{') ? JSON.parse(supplied) : askInstalledBinary();
