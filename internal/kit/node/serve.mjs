// Answers dryfit's calls into one adapter, for the host and for the kit.

import { basename } from 'node:path';
import { AdapterContractError } from './errors.mjs';
import { facts } from './facts.mjs';
import { isRecord, plain } from './values.mjs';

/** @typedef {import('./values.mjs').Members} Members */
/** @typedef {import('./types.mjs').Descriptor} Descriptor */
/** @typedef {import('./types.mjs').Fixture} Fixture */

const METHODS = ['detect', 'validateConfiguration', 'resolveLaunch', 'resolveSessionLaunch', 'launchPolicy', 'capabilities'];

/**
 * The descriptor that each instance was made from.
 * @type {WeakMap<object, Descriptor>}
 */
export const contracts = new WeakMap();

/**
 * Calls a descriptor's factory with a frozen copy of config, and ties the instance to it.
 * @param {Descriptor} descriptor
 * @param {any} config
 * @returns {any}
 */
export function instantiate(descriptor, config) {
  const instance = descriptor.create(Object.freeze({ ...config }));
  if (!isRecord(instance)) return instance;
  contracts.set(instance, descriptor);
  // Reflect leaves a frozen instance as it is.
  if (!Object.hasOwn(instance, 'contract')) Reflect.defineProperty(instance, 'contract', { value: descriptor });
  return instance;
}

/**
 * @param {Members} instance
 * @returns {string[]}
 */
export function methodsOf(instance) {
  return METHODS.filter(name => typeof instance[name] === 'function');
}

/**
 * Returns a function that answers create and the methods of the instances.
 * @param {Descriptor} descriptor
 * @returns {(method: string, params: Members) => unknown}
 */
export function serveAdapter(descriptor) {
  /** @type {Members[]} */
  const instances = [];
  return (method, { instance: number, ...request }) => {
    freezeFixture((request.config ?? request).conformanceFixture);
    if (method !== 'create') return plain(synchronous(method, () => instances[number - 1][method](request)));

    const instance = synchronous(method, () => instantiate(descriptor, request.config));
    if (!isRecord(instance)) {
      throw new AdapterContractError('INVALID_ADAPTER_CONFIG', 'must return the adapter, an object with its methods', { path: method });
    }
    return { instance: instances.push(instance), methods: methodsOf(instance) };
  };
}

/**
 * @param {Fixture} fixture
 * @returns {Readonly<Fixture>}
 */
export function freezeFixture(fixture) {
  Object.freeze(fixture?.prefix);
  return Object.freeze(fixture);
}

/**
 * Runs the author's code, which may neither throw nor be asynchronous.
 * @param {string} method
 * @param {() => any} call
 * @returns {any}
 */
export function synchronous(method, call) {
  let result;
  try {
    result = call();
  } catch (error) {
    if (error instanceof AdapterContractError) throw error;
    throw new AdapterContractError('ADAPTER_METHOD_FAILED', `threw ${explain(error)}`, { path: method });
  }
  if (typeof result?.then !== 'function') return result;
  Promise.resolve(result).catch(() => {}); // a rejection would end the process
  throw new AdapterContractError('ADAPTER_METHOD_FAILED', 'returned a promise, and must be synchronous', { path: method });
}

/**
 * Returns the JSON-RPC error for a thrown value.
 * @param {unknown} error
 * @returns {Members}
 */
export function failureOf(error) {
  if (!(error instanceof AdapterContractError)) return { code: -32000, message: explain(error) };
  const path = String(error.details.path ?? '');
  // dryfit puts the path before the message itself.
  const message = error.message.startsWith(`${path}: `) ? error.message.slice(path.length + 2) : error.message;
  return { code: -32000, message, data: { code: String(error.code), path } };
}

/**
 * Words a thrown value, with its line in the author's file if the stack has one.
 * @param {any} error
 * @returns {string}
 */
export function explain(error) {
  try {
    const file = basename(facts.module || process.argv[1] || '');
    const line = /^(?:\?[\w=]*)?(:\d+)/.exec(String(error?.stack).split(file)[1] ?? '');
    const text = error instanceof Error || typeof error?.message !== 'string' ? String(error) : error.message;
    return line ? `${text} (${file}${line[1]})` : text;
  } catch {
    return 'a value that cannot be printed';
  }
}
