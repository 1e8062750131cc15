// An adapter as its author would write it in TypeScript. Every parameter's type is inferred.
import { ADAPTER_CONTRACT_VERSION, assertAdapterConformance, defineAdapter } from 'dryfit/adapter-sdk.mjs';
import type { ConformanceReport, OneShotPlan } from 'dryfit/adapter-sdk.mjs';

export const descriptor = defineAdapter({
  contractVersion: ADAPTER_CONTRACT_VERSION,
  id: 'my-cli',
  capabilities: { detection: false, configuration: false, oneShotLaunch: true, persistentSession: false },
  create: ({ command = 'my-cli', conformanceFixture }) => ({
    launchPolicy: () => ({ mode: 'one-shot' }),
    resolveLaunch: ({ prompt }) => ({ command, prefix: conformanceFixture?.prefix, args: ['--', prompt] }),
  }),
});

export const check = (): ConformanceReport => assertAdapterConformance(descriptor);

// @ts-expect-error The arguments are a list.
export const wrong: OneShotPlan = { command: 'my-cli', args: '--help' };
