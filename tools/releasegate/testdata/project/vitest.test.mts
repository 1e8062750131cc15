import { AdapterConformanceError, assertAdapterConformance } from 'dryfit/adapter-sdk.mjs';
import { check, descriptor } from './my-cli.mjs';

test('the kit passes one adapter and fails another', () => {
  expect(check().fixture.spawned).toBe(1);
  expect(() => assertAdapterConformance({ ...descriptor, id: 'Odd' })).toThrow(AdapterConformanceError);
}, 120_000);
