// The conformance kit's fake agent: it prints what it received, and exits.
'use strict';

const { readFileSync } = require('node:fs');

const argv = process.argv.slice(2);
const asksVersion = argv.length === 1 && argv[0] === '--version';

/** @returns {string} */
function readStdin() {
  try {
    return readFileSync(0, 'utf8');
  } catch {
    return ''; // it is closed
  }
}

const seen = { argv, cwd: process.cwd(), stdin: asksVersion ? '' : readStdin() };
process.stdout.write(`COORDINATE_ADAPTER_CONFORMANCE:${JSON.stringify(seen)}\n`);
