// What dryfit tells its JavaScript before it starts. dryfit fills in the string.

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
 * @property {{ contractVersion: number, id: string, capabilities: Record<string, boolean> }[]} builtins
 */

/** @type {Facts} */
export const facts = JSON.parse('FACTS');
