// The errors of the SDK.

/** A breach of the contract. details.path says where it is. */
export class AdapterContractError extends Error {
  /**
   * @param {string} code
   * @param {string} [message]
   * @param {Record<string, unknown>} [details]
   */
  constructor(code, message, details = {}) {
    super(message ?? code);
    this.name = 'AdapterContractError';
    this.code = code;
    this.recoverable = false;
    this.details = Object.freeze({ ...details });
  }
}

/** A failed run of the kit. Its code and details are those of the first failure. */
export class AdapterConformanceError extends Error {
  /** @param {import('./kit.mjs').Report} report */
  constructor(report) {
    super(['the adapter does not conform to Contract v1:', ...report.diagnostics].join('\n'));
    const { code = 'INVALID_INPUT', check = null, path = null } = report.failures.at(0) ?? {};
    this.name = 'AdapterConformanceError';
    this.code = code;
    this.details = Object.freeze({ check, path, failureCount: report.failures.length });
    this.report = report;
  }
}
