// Module hooks that resolve the SDK to dryfit's own. They work both in the main
// thread and in a loader thread.

// A host gets its files as data: URLs in the environment, so it writes nothing to disk.
const inMemory = import.meta.url.startsWith('data:');
/** @type {Map<string, string | undefined>} */
const files = new Map(Object.entries(process.env).filter(([name]) => name.startsWith('DRYFIT_NODE_')));

/** The query that makes a .js file an ES module, whatever package.json says. */
export const AS_MODULE = '?dryfit=module';

/**
 * @param {string} specifier
 * @returns {boolean}
 */
export function isSDK(specifier) {
  return /^(dryfit|@hogancv\/coordinate-agents)\/adapter-sdk(\.mjs)?$/.test(specifier);
}

/**
 * Returns the address of one of dryfit's files.
 * @param {string} name
 * @returns {string | undefined}
 */
function locate(name) {
  return inMemory ? files.get(`DRYFIT_NODE_${name.toUpperCase()}`) : new URL(`${name}.mjs`, import.meta.url).href;
}

/**
 * @template {{ parentURL?: string }} Context
 * @template Result
 * @param {string} specifier
 * @param {Context} context
 * @param {(specifier: string, context: Context) => Result} next
 * @returns {Result | { url: string, format?: string, shortCircuit: true }}
 */
export function resolve(specifier, context, next) {
  if (specifier.endsWith(AS_MODULE)) return { url: specifier, format: 'module', shortCircuit: true };
  // A data: URL has no folder in which Node.js could look for a sibling.
  const sibling = context.parentURL?.startsWith('data:') ? /^\.\/(\w+)\.mjs$/.exec(specifier)?.[1] : undefined;
  const name = isSDK(specifier) ? 'sdk' : sibling;
  const url = name && locate(name);
  return url ? { url, shortCircuit: true } : next(specifier, context);
}
