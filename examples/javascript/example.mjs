// An adapter for the fake agent, with all four capabilities.

import { execFileSync } from 'node:child_process';

/** @typedef {{ command?: string, args: string[], conformanceFixture?: { prefix: string[] } }} Config */

// Well within what one argument may hold on any system.
const LONGEST_ARGUMENT = 8000;

class ExampleAdapter {
  /** @param {Config} config */
  constructor({ command = 'fake-agent', args, conformanceFixture }) {
    this.program = { command, prefix: conformanceFixture?.prefix ?? [] };
    this.args = args;
  }

  /** @param {{ version: boolean }} request */
  detect({ version }) {
    try {
      const output = execFileSync(this.program.command, [...this.program.prefix, '--version'], { encoding: 'utf8' });
      return { available: true, ...this.program, version: version ? output.trim() : null };
    } catch {
      return { available: false, code: 'COMMAND_NOT_FOUND', details: `${this.program.command} is not installed` };
    }
  }

  validateConfiguration() {
    if (!this.args.includes('--')) return { compatible: true };
    return { compatible: false, code: 'INVALID_ADAPTER_CONFIG', details: 'args may hold only flags' };
  }

  launchPolicy() {
    return { mode: 'one-shot' };
  }

  /** @param {{ prompt: string }} request */
  resolveLaunch({ prompt }) {
    if (prompt.length > LONGEST_ARGUMENT) return { ...this.program, args: ['run', ...this.args], promptOnStdin: true };
    return { ...this.program, args: ['run', ...this.args, '--', prompt] };
  }

  /** @param {{ initialPrompt: string }} request */
  resolveSessionLaunch({ initialPrompt }) {
    const initialInputConsumed = initialPrompt !== '' && initialPrompt.length <= LONGEST_ARGUMENT;
    const first = initialInputConsumed ? ['--', initialPrompt] : [];
    return { ...this.program, args: ['chat', ...this.args, ...first], initialInputConsumed };
  }
}

export default {
  contractVersion: 1,
  id: 'example-js',
  capabilities: { detection: true, configuration: true, oneShotLaunch: true, persistentSession: true },
  /** @param {Config} config */
  create: config => new ExampleAdapter(config),
};
