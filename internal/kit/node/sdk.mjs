// What a program gets when it imports the Contract v1 SDK.

import { facts } from './facts.mjs';

/** @typedef {import('./kit.mjs').Options} ConformanceOptions */
/** @typedef {import('./kit.mjs').Report} ConformanceReport */

export * from './builtins.mjs';
export * from './errors.mjs';
export * from './types.mjs';
export { assertAdapterConformance, createConformanceFixture, runAdapterConformance } from './kit.mjs';
export {
  createAdapter,
  defineAdapter,
  getAdapterContract,
  validateAdapterCapabilities,
  validateAdapterDescriptor,
  validateAdapterIdentity,
  validateAdapterInstance,
  validateConfigurationResult,
  validateDetectionResult,
  validateLaunchPolicy,
  validateLaunchResult,
} from './contract.mjs';

export const ADAPTER_CONTRACT_VERSION = facts.contractVersion;
export const ADAPTER_CONFORMANCE_KIT_VERSION = facts.kitVersion;
export const CONFORMANCE_FIXTURE_MARKER = facts.marker;
export const DEFAULT_CONFORMANCE_PROMPT = facts.prompt;
export const RESERVED_ADAPTER_IDS = Object.freeze(facts.builtins.map(({ id }) => id));

export const ADAPTER_CAPABILITIES = Object.freeze({
  DETECTION: 'detection',
  CONFIGURATION: 'configuration',
  ONE_SHOT_LAUNCH: 'oneShotLaunch',
  PERSISTENT_SESSION: 'persistentSession',
});
export const ADAPTER_CAPABILITY_KEYS = Object.freeze(Object.values(ADAPTER_CAPABILITIES));

export const ADAPTER_CONTRACT_ERROR_CODES = byName('INVALID_ADAPTER_CONFIG', 'UNSUPPORTED_CAPABILITY');
export const ADAPTER_CONFORMANCE_ERROR_CODES = byName(
  'INVALID_INPUT', 'ADAPTER_METHOD_FAILED', 'UNSAFE_LAUNCH', 'PROCESS_FAILED', 'INITIAL_INPUT_MISMATCH', 'FIXTURE_FAILED',
);

/** @param {string[]} codes */
function byName(...codes) {
  return Object.freeze(Object.fromEntries(codes.map(code => [code, code])));
}
