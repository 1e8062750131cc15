import assert from 'node:assert/strict';
import test from 'node:test';
import * as sdk from '@hogancv/coordinate-agents/adapter-sdk.mjs';

test('the kit passes one adapter and fails another', () => {
  const descriptor = sdk.CODEX_CLI_ADAPTER_DESCRIPTOR;
  assert.ok(sdk.assertAdapterConformance(descriptor, { allowReserved: true }).fixture.spawned > 0);
  assert.throws(() => sdk.assertAdapterConformance(descriptor), sdk.AdapterConformanceError);
});
