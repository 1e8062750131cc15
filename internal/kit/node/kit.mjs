// The conformance kit. dryfit runs it, and calls back into the adapter in this process.

import { spawnSync } from 'node:child_process';
import { dirname } from 'node:path';
import { ask } from './channel.mjs';
import { identityOptions } from './contract.mjs';
import { AdapterConformanceError } from './errors.mjs';
import { facts } from './facts.mjs';
import { freezeFixture, serveAdapter, synchronous } from './serve.mjs';
import { isRecord, plain, plainDescriptor } from './values.mjs';

/** @typedef {import('./values.mjs').Members} Members */
/** @typedef {import('./types.mjs').Fixture} Fixture */
/** @typedef {{ check: string, code: string, path: string, message: string }} Failure */
/** @typedef {Members & { ok: boolean, failures: Failure[], diagnostics: string[] }} Report */
/**
 * @typedef {object} Options
 * @property {string} [id] The id of a factory.
 * @property {Record<string, boolean>} [capabilities] The capabilities of a factory.
 * @property {number} [contractVersion] The contract version of a factory.
 * @property {Members | ((fixture: Fixture) => Members)} [config]
 * @property {Iterable<string>} [registeredIds]
 * @property {boolean} [allowReserved]
 * @property {boolean} [execute] False starts no plan.
 * @property {boolean} [strict] Makes each warning a failure.
 * @property {string} [prompt] The prompt of the plans that are started.
 * @property {number} [timeoutMs] Lengthens the deadline of each call and process.
 */

// The longest that a timer of Node.js can hold, with room to spare.
const MAX_TIMEOUT_MS = 2 ** 30;

/**
 * Finds the descriptor in what the kit was given. It is undefined for a factory
 * that has no metadata.
 * @param {any} subject
 * @param {Options} options
 * @returns {any}
 */
function descriptorOf(subject, options) {
  if (subject?.descriptor) return subject.descriptor;
  const create = typeof subject === 'function' ? subject : subject?.factory;
  if (create === undefined) return subject ?? null;

  const { contractVersion = facts.contractVersion, id, capabilities } = { ...subject, ...options };
  if (id !== undefined || capabilities !== undefined) return { contractVersion, id, capabilities, create };
  try {
    const made = create(); // it may make a descriptor, and not an instance
    return 'create' in made ? made : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Checks an adapter. Whatever is wrong with it is in the report.
 * @param {unknown} subject A descriptor, or a factory whose id and capabilities are among the options.
 * @param {Options} [options]
 * @returns {Report}
 */
export function runAdapterConformance(subject, options = {}) {
  const descriptor = descriptorOf(subject, options);
  const serve = serveAdapter(descriptor);
  const timeoutMs = Math.min(Math.max(Math.ceil(options.timeoutMs ?? 0) || 0, facts.timeoutMs), MAX_TIMEOUT_MS);
  // The author's configuration stays on this side, so it may hold what JSON cannot.
  let config = options.config ?? {};

  /** @type {typeof serve} */
  function answer(method, params) {
    if (method === 'config') {
      const given = config;
      if (typeof given === 'function') config = synchronous(method, () => given(freezeFixture(params.fixture)));
      return plain(config);
    }
    if (method !== 'create') return serve(method, params);
    const { args, command, conformanceFixture } = params.config;
    return serve(method, { config: { args, ...config, command, conformanceFixture } });
  }

  const question = {
    descriptor: descriptor === undefined ? undefined : plainDescriptor(descriptor),
    ...identityOptions(options),
    noExecute: options.execute === false,
    strict: Boolean(options.strict),
    prompt: plain(options.prompt),
    node: process.execPath,
    timeoutMs,
  };
  return ask('kit', question, answer, timeoutMs);
}

/**
 * Is runAdapterConformance, but throws an AdapterConformanceError on a failure.
 * @param {unknown} subject
 * @param {Options} [options]
 * @returns {Report}
 */
export function assertAdapterConformance(subject, options) {
  const report = runAdapterConformance(subject, options);
  if (!report.ok) throw new AdapterConformanceError(report);
  return report;
}

/**
 * Makes a temporary repository and a fake agent. Call its cleanup() when you are done.
 * @param {{ prompt?: string }} [options]
 */
export function createConformanceFixture({ prompt = facts.prompt } = {}) {
  const fixture = freezeFixture({ ...ask('fixture', {}), command: process.execPath, prompt });
  let spawned = 0;
  return {
    ...fixture,
    public: fixture,
    tempRoot: dirname(fixture.root),
    get spawned() {
      return spawned;
    },
    /**
     * Starts a plan and waits for it.
     * @param {import('./types.mjs').Plan} plan
     * @param {{ input?: string, timeoutMs?: number }} [how]
     * @returns {{ status: number | null, signal: string | null, stdout: string, stderr: string, error?: Error }}
     */
    spawn({ command, prefix, args, cwd }, { input = '', timeoutMs = facts.timeoutMs } = {}) {
      spawned++;
      return spawnSync(command, [...(prefix ?? []), ...args], { cwd: cwd || fixture.root, input, timeout: timeoutMs, encoding: 'utf8' });
    },
    cleanup() {
      ask('cleanup', { root: fixture.root });
    },
  };
}
