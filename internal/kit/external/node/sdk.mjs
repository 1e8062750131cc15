// What a module gets when it imports the Contract v1 SDK. It holds no rules:
// dryfit validates every descriptor and result, so the validators hand back
// what they are given.

/** @typedef {Record<string, unknown>} Config */
/** @typedef {{ capabilities?: object, create(config: Config): object }} Descriptor */

export const ADAPTER_CONTRACT_VERSION = 1;

export const ADAPTER_CAPABILITIES = Object.freeze({
  DETECTION: 'detection',
  CONFIGURATION: 'configuration',
  ONE_SHOT_LAUNCH: 'oneShotLaunch',
  PERSISTENT_SESSION: 'persistentSession',
});

export const ADAPTER_CAPABILITY_KEYS = Object.freeze(Object.values(ADAPTER_CAPABILITIES));

export const ADAPTER_CONTRACT_ERROR_CODES = Object.freeze({
  INVALID_ADAPTER_CONFIG: 'INVALID_ADAPTER_CONFIG',
  UNSUPPORTED_CAPABILITY: 'UNSUPPORTED_CAPABILITY',
});

export const RESERVED_ADAPTER_IDS = Object.freeze([
  'codex-cli', 'antigravity-cli', 'generic-cli', 'claude-code', 'gemini-cli', 'copilot-cli', 'opencode', 'qwen-code',
]);

export const CONFORMANCE_FIXTURE_MARKER = 'COORDINATE_ADAPTER_CONFORMANCE:';

export class AdapterContractError extends Error {
  /**
   * @param {string} code
   * @param {string} [message]
   * @param {object} [details]
   */
  constructor(code, message, details = {}) {
    super(message ?? code);
    this.name = 'AdapterContractError';
    this.code = code;
    this.details = details;
  }
}

/**
 * Returns a frozen copy of a descriptor.
 * @param {Descriptor} descriptor
 * @returns {Readonly<Descriptor>}
 */
export function defineAdapter(descriptor) {
  if (!isRecord(descriptor)) return descriptor;
  const copy = Object.assign(Object.create(Object.getPrototypeOf(descriptor)), descriptor);
  if (isRecord(descriptor.capabilities)) copy.capabilities = Object.freeze({ ...descriptor.capabilities });
  return Object.freeze(copy);
}

/** @type {WeakMap<object, Descriptor>} */
const contracts = new WeakMap();

/**
 * Creates an instance from a copy of config.
 * @param {Descriptor} descriptor
 * @param {Config} [config]
 * @returns {object}
 */
export function createAdapter(descriptor, config = {}) {
  const instance = descriptor.create({ ...config });
  if (isRecord(instance)) contracts.set(instance, descriptor);
  return instance;
}

/**
 * Returns the descriptor that createAdapter made an instance from.
 * @param {object} instance
 * @returns {Descriptor | null}
 */
export function getAdapterContract(instance) {
  return contracts.get(instance) ?? null;
}

/**
 * @param {unknown} value
 * @returns {value is object}
 */
function isRecord(value) {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/**
 * @template T
 * @param {T} value
 * @returns {T}
 */
function unchanged(value) {
  return value;
}

export {
  unchanged as validateAdapterCapabilities,
  unchanged as validateAdapterDescriptor,
  unchanged as validateAdapterIdentity,
  unchanged as validateConfigurationResult,
  unchanged as validateDetectionResult,
  unchanged as validateLaunchPolicy,
  unchanged as validateLaunchResult,
};

/**
 * Returns the instance, whether it comes before or after its descriptor.
 * @param {object} first
 * @param {object} [second]
 * @returns {object}
 */
export function validateAdapterInstance(first, second) {
  return second && isRecord(first) && 'contractVersion' in first && 'create' in first ? second : first;
}
