// Module hooks that resolve the SDK to dryfit's own. They work both in the main
// thread and in a loader thread, so they take their setting from the environment.

const sdk = process.env.DRYFIT_NODE_SDK ?? '';

/** The query that makes a .js file an ES module, whatever package.json says. */
export const AS_MODULE = '?dryfit=module';

/**
 * @param {string} specifier
 * @returns {boolean}
 */
export function isSDK(specifier) {
  return /^@hogancv\/coordinate-agents\/adapter-sdk(\.mjs)?$/.test(specifier);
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
  if (isSDK(specifier)) return { url: sdk, shortCircuit: true };
  if (specifier.endsWith(AS_MODULE)) return { url: specifier, format: 'module', shortCircuit: true };
  return next(specifier, context);
}
