// The types of Contract v1, for authors' editors and for TypeScript.

/**
 * @typedef {object} Descriptor
 * @property {number} contractVersion
 * @property {string} id
 * @property {Capabilities} capabilities
 * @property {(config: Config) => Adapter} create
 */

/**
 * @typedef {object} Capabilities
 * @property {boolean} detection
 * @property {boolean} configuration
 * @property {boolean} oneShotLaunch
 * @property {boolean} persistentSession
 */

/**
 * The agent's set-up, and any keys of the adapter's own. Only the kit sets conformanceFixture.
 * @typedef {{ command?: string, args: string[], conformanceFixture?: Fixture, [key: string]: any }} Config
 */

/**
 * @typedef {object} Fixture
 * @property {string} root A temporary Git repository.
 * @property {string} command Starts the fake agent, when prefix follows it.
 * @property {readonly string[]} prefix
 * @property {string} script
 * @property {string} marker
 * @property {string} prompt
 * @property {boolean} repository
 */

/** @typedef {{ root: string, agent: string, language: string }} LaunchRequest */

/**
 * An instance has launchPolicy, and the method of each capability that it declares.
 * @typedef {object} Adapter
 * @property {() => { mode: string, pollIntervalMs?: number | null }} launchPolicy
 * @property {(request: { root: string, version: boolean }) => Detection} [detect]
 * @property {(request: { root: string, setup: boolean }) => Compatibility} [validateConfiguration]
 * @property {(request: LaunchRequest & { prompt: string }) => OneShotPlan} [resolveLaunch]
 * @property {(request: LaunchRequest & { initialPrompt: string }) => SessionPlan} [resolveSessionLaunch]
 * @property {() => object} [capabilities]
 */

/**
 * @typedef {object} Detection
 * @property {boolean} available False needs code and details.
 * @property {string | null} [command]
 * @property {string | null} [runtimeCommand]
 * @property {string | null} [resolvedCommand]
 * @property {readonly string[] | null} [prefix]
 * @property {string | null} [version]
 * @property {string | null} [code]
 * @property {string | null} [details]
 */

/** @typedef {{ compatible: boolean, code?: string | null, details?: string | null }} Compatibility */

/**
 * A process: command, then prefix, then args. No shell reads them.
 * @typedef {object} Plan
 * @property {string} command
 * @property {readonly string[] | null} [prefix]
 * @property {readonly string[]} args
 * @property {string | null} [cwd]
 * @property {string | null} [resolvedCommand]
 */

/** @typedef {Plan & { promptOnStdin?: boolean | null }} OneShotPlan */
/** @typedef {Plan & { initialInputConsumed: boolean }} SessionPlan */

export {};
