const assert = require('node:assert/strict');
const sdk = require('@hogancv/coordinate-agents/adapter-sdk.mjs');

assert.equal(require.main, module);
assert.equal(sdk.assertAdapterConformance(require('./sample.cjs')()).fixture.spawned, 1);
import('@hogancv/coordinate-agents/adapter-sdk').then(imported => assert.equal(imported.AdapterContractError, sdk.AdapterContractError));
