// The contract's functions. Each asks dryfit, and throws an AdapterContractError
// for a value that breaks a rule.

import { ask } from './channel.mjs';
import { AdapterContractError } from './errors.mjs';
import { facts } from './facts.mjs';
import { contracts, explain, instantiate, methodsOf } from './serve.mjs';
import { isRecord, plain, plainDescriptor } from './values.mjs';

/** @typedef {import('./values.mjs').Members} Members */
/** @typedef {import('./types.mjs').Descriptor} Descriptor */
/** @typedef {{ allowReserved?: boolean, registeredIds?: Iterable<string> }} IdentityOptions */

/**
 * Returns the options that say which ids are free, as JSON.
 * @param {IdentityOptions} [options]
 * @returns {Members}
 */
export function identityOptions(options) {
  const ids = options?.registeredIds;
  const iterable = typeof ids === 'object' && typeof ids?.[Symbol.iterator] === 'function';
  return { allowReserved: Boolean(options?.allowReserved), registeredIds: plain(iterable ? [...ids] : ids) };
}

/**
 * @param {Descriptor} descriptor
 * @returns {Readonly<Descriptor>}
 */
function frozenCopy(descriptor) {
  if (!isRecord(descriptor)) return descriptor;
  const copy = Object.assign(Object.create(Object.getPrototypeOf(descriptor)), descriptor);
  if (isRecord(descriptor.capabilities)) copy.capabilities = Object.freeze({ ...descriptor.capabilities });
  return Object.freeze(copy);
}

/**
 * Returns a frozen copy of a valid descriptor.
 * @param {Descriptor} descriptor
 * @param {IdentityOptions} [options]
 * @returns {Readonly<Descriptor>}
 */
export function validateAdapterDescriptor(descriptor, options) {
  ask('descriptor', { descriptor: plainDescriptor(descriptor), ...identityOptions(options) });
  return frozenCopy(descriptor);
}

/**
 * Returns a frozen copy of a valid descriptor, for a module to export.
 * @param {Descriptor} descriptor
 * @param {IdentityOptions} [options]
 * @returns {Readonly<Descriptor>}
 */
export function defineAdapter(descriptor, options) {
  // dryfit validates what a hosted module exports, and asking first would slow every load.
  return facts.module ? frozenCopy(descriptor) : validateAdapterDescriptor(descriptor, options);
}

/**
 * @param {string} id
 * @param {IdentityOptions} [options]
 * @returns {string}
 */
export function validateAdapterIdentity(id, options) {
  ask('identity', { id: plain(id), ...identityOptions(options) });
  return id;
}

/**
 * Returns a frozen copy of valid capabilities.
 * @param {Record<string, boolean>} capabilities
 * @returns {Readonly<Record<string, boolean>>}
 */
export function validateAdapterCapabilities(capabilities) {
  return Object.freeze(ask('capabilities', { capabilities: plain(capabilities) }));
}

/**
 * Returns an instance that has the methods that its descriptor declares.
 * @param {Descriptor} descriptor
 * @param {Members} instance
 * @param {IdentityOptions} [options]
 * @returns {Members}
 */
export function validateAdapterInstance(descriptor, instance, options) {
  const methods = isRecord(instance) ? methodsOf(instance) : null;
  ask('instance', { descriptor: plainDescriptor(descriptor), methods, ...identityOptions(options) });
  return instance;
}

/**
 * Creates a valid instance from a frozen copy of config.
 * @param {Descriptor} descriptor
 * @param {Members} [config]
 * @param {IdentityOptions} [options]
 * @returns {Members}
 */
export function createAdapter(descriptor, config = {}, options = {}) {
  const contract = validateAdapterDescriptor(descriptor, options);
  let instance;
  try {
    instance = instantiate(contract, config);
  } catch (error) {
    if (error instanceof AdapterContractError) throw error;
    throw new AdapterContractError('INVALID_ADAPTER_CONFIG', `create: threw ${explain(error)}`, { path: 'create' });
  }
  return validateAdapterInstance(contract, instance, { allowReserved: true });
}

/**
 * Returns the descriptor that an instance was made from.
 * @param {object} instance
 * @returns {Descriptor | null}
 */
export function getAdapterContract(instance) {
  return contracts.get(instance) ?? null;
}

/**
 * Returns a function that hands back a valid result of one kind.
 * @param {string} question
 * @returns {<Result>(result: Result, options?: { kind?: 'one-shot' | 'persistent-session' }) => Result}
 */
function resultValidator(question) {
  return (result, options) => {
    ask(question, { result: plain(result), kind: plain(options?.kind) });
    return result;
  };
}

export const validateDetectionResult = resultValidator('detection');
export const validateConfigurationResult = resultValidator('configuration');
export const validateLaunchResult = resultValidator('launch');
export const validateLaunchPolicy = resultValidator('launchPolicy');
