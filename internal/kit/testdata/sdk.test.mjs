import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';
import * as sdk from '@hogancv/coordinate-agents/adapter-sdk.mjs';
import sample from './sample.cjs';

const INVALID = 'INVALID_ADAPTER_CONFIG';
const dry = { execute: false };

test('each validator names the code and the path', () => {
  const { capabilities } = sample();
  for (const [call, path, code = INVALID] of [
    [() => sdk.validateAdapterIdentity(7), 'id'],
    [() => sdk.validateAdapterIdentity('opencode'), 'id'],
    [() => sdk.validateAdapterIdentity('a', { registeredIds: new Set(['a']) }), 'id'],
    [() => sdk.validateAdapterIdentity('a', { registeredIds: 'b' }), 'registeredIds'],
    [() => sdk.validateAdapterCapabilities({ ...capabilities, extra: true }), 'capabilities.extra'],
    [() => sdk.validateAdapterCapabilities({ ...capabilities, oneShotLaunch: false }), 'capabilities', 'UNSUPPORTED_CAPABILITY'],
    [() => sdk.defineAdapter(null), 'adapter'],
    [() => sdk.defineAdapter({ ...sample(), name: 'x' }), 'adapter.name'],
    [() => sdk.defineAdapter({ ...sample(), create: true }), 'create'],
    [() => sdk.validateAdapterInstance(sample(), []), 'instance'],
    [() => sdk.createAdapter(sample({ launchPolicy: null })), 'instance.launchPolicy', 'UNSUPPORTED_CAPABILITY'],
    [() => sdk.validateDetectionResult({ available: false, code: 'GONE' }), 'detection.details'],
    [() => sdk.validateConfigurationResult({ compatible: 1 }), 'configuration.compatible'],
    [() => sdk.validateLaunchResult({ command: ' ', args: [] }), 'launch.command'],
    [() => sdk.validateLaunchResult({ command: 'x', args: [] }, { kind: 'persistent-session' }), 'launch.initialInputConsumed'],
    [() => sdk.validateLaunchResult({ command: 'x', args: [] }, { kind: 'daemon' }), 'launch.kind'],
    [() => sdk.validateLaunchPolicy({ mode: 'one-shot', pollIntervalMs: 0.5 }), 'launchPolicy.pollIntervalMs'],
    [() => sdk.validateLaunchPolicy({ mode: 'x'.repeat(17 << 20) }), '', 'INVALID_INPUT'],
  ]) {
    assert.throws(call, { name: 'AdapterContractError', code, recoverable: false, details: { path } }, String(call));
  }
  const plan = { command: 'x', args: ['y'], cwd: '/elsewhere' };
  assert.equal(sdk.validateLaunchResult(plan), plan);
});

test('an instance has its contract and a frozen configuration', () => {
  const instance = sdk.createAdapter(sample(), { model: 'm' });
  assert.equal(instance.contract.id, 'sample-cli');
  assert.equal(sdk.getAdapterContract(instance), instance.contract);
  assert.ok(Object.isFrozen(instance.config));
});

test('the kit passes on the prompt, and a configuration that is not JSON', () => {
  const seen = [];
  const methods = { capabilities() { return sdk.validateLaunchPolicy(this.config.hook(this.config.conformanceFixture.prompt)); } };
  const config = fixture => ({ hook: prompt => (seen.push(prompt, fixture.prompt), { mode: 'one-shot' }) });
  const report = sdk.assertAdapterConformance(sample(methods), { config, prompt: 'Say "hello"' });
  assert.deepEqual(seen, ['Say "hello"', 'Say "hello"']);
  const { processSucceeded, initialInputVerified } = report.observations.oneShotLaunch;
  assert.deepEqual([processSucceeded, initialInputVerified], [true, true]);
});

test('the kit takes each form of subject', () => {
  const { id, capabilities, create } = sample();
  for (const [subject, options] of [
    [create, { id, capabilities }], [{ factory: create, id, capabilities }], [{ descriptor: sample() }], [sample],
    [class { static descriptor = sample(); }],
  ]) {
    const report = sdk.assertAdapterConformance(subject, { ...dry, ...options });
    assert.deepEqual([report.adapterId, report.observations.oneShotLaunch.processSucceeded], [id, null]);
  }
});

test('the kit reports what is wrong', () => {
  const refusal = new sdk.AdapterContractError('UNSUPPORTED_CAPABILITY', 'no', { path: 'vendor.mode' });
  for (const [subject, options, code, path] of [
    [undefined, {}, INVALID, 'adapter'],
    [sample().create, {}, 'INVALID_INPUT', 'factory'],
    [sample(), { config: 7 }, 'INVALID_INPUT', 'config'],
    [sample(), { config() { throw new Error('no'); } }, 'INVALID_INPUT', 'config'],
    [sample(), { config: { command: 'other' } }, 'UNSAFE_LAUNCH', 'config.command'],
    [sample({ resolveLaunch: undefined }), {}, 'UNSUPPORTED_CAPABILITY', 'instance.resolveLaunch'],
    [sample({ resolveLaunch: () => ({ command: 'x', args: 'y' }) }), {}, INVALID, 'launch.args'],
    [sample({ launchPolicy() { throw refusal; } }), {}, 'UNSUPPORTED_CAPABILITY', 'vendor.mode'],
    [sample({ async launchPolicy() {} }), {}, 'ADAPTER_METHOD_FAILED', 'launchPolicy'],
  ]) {
    assert.throws(() => sdk.assertAdapterConformance(subject, { ...dry, ...options }), error => {
      assert.deepEqual([error.code, error.details.path, error.report.fixture.cleaned], [code, path, true]);
      return error instanceof sdk.AdapterConformanceError;
    });
  }
});

test('every built-in passes, and plans like the one in Go', () => {
  for (const id of sdk.RESERVED_ADAPTER_IDS) {
    sdk.assertAdapterConformance(sdk.BUILTIN_ADAPTER_DESCRIPTORS[id], { allowReserved: true, ...dry });
  }
  const generic = sdk.GENERIC_CLI_ADAPTER_DESCRIPTOR.create({ command: process.execPath, args: ['-m', '{prompt}'] });
  assert.deepEqual(generic.resolveLaunch({ prompt: 'hi' }).args, ['-m', 'hi']);
});

test('a fixture runs its agent, and goes', () => {
  const fixture = sdk.createConformanceFixture();
  const { stdout } = fixture.spawn({ command: fixture.command, prefix: fixture.prefix, args: ['a b'] });
  assert.deepEqual(JSON.parse(stdout.slice(fixture.marker.length)).argv, ['a b']);
  fixture.cleanup();
  fixture.cleanup();
  assert.ok(!fs.existsSync(fixture.tempRoot));
});
