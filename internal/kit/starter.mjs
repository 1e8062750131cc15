// An adapter for Contract v1. Check it with: dryfit check adapter FILE

import { spawnSync } from 'node:child_process';

/**
 * @typedef {object} Config
 * @property {string} [command] the user's command, if the agent's set-up has one
 * @property {string[]} args the user's arguments
 * @property {{ prefix: string[] }} [conformanceFixture] set only by the kit
 */

export default {
  contractVersion: 1,
  id: 'my-cli',
  capabilities: { detection: true, configuration: false, oneShotLaunch: true, persistentSession: true },

  /** @param {Config} config */
  create(config) {
    const command = config.command ?? 'my-cli';
    // Under the kit, the command and this prefix start a fake agent.
    const prefix = config.conformanceFixture?.prefix ?? [];

    return {
      detect() {
        const run = spawnSync(command, [...prefix, '--version'], { encoding: 'utf8', timeout: 5000 });
        if (run.status !== 0) {
          return { available: false, code: 'COMMAND_NOT_FOUND', details: `${command} --version did not succeed` };
        }
        return { available: true, command, prefix, version: run.stdout.trim() };
      },

      launchPolicy() {
        return { mode: 'one-shot' };
      },

      /** @param {{ root: string, prompt: string }} request */
      resolveLaunch({ root, prompt }) {
        // No shell is involved, so nothing is quoted. "--" protects a prompt that starts with a dash.
        return { command, prefix, args: ['run', ...config.args, '--', prompt], cwd: root };
      },

      /** @param {{ root: string }} request */
      resolveSessionLaunch({ root }) {
        // The first prompt is not in args, so the host types it.
        return { command, prefix, args: ['chat', ...config.args], cwd: root, initialInputConsumed: false };
      },
    };
  },
};
