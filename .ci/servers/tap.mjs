// Runs a Node.js stdio server and records what it is sent.
// Usage: node tap.mjs LOG SCRIPT [ARG...]
import { spawn } from 'node:child_process';
import { appendFileSync } from 'node:fs';

const [log, ...args] = process.argv.slice(2);
const server = spawn(process.execPath, args, { stdio: ['pipe', 'inherit', 'inherit'] });
process.stdin.on('data', chunk => appendFileSync(log, chunk)).pipe(server.stdin);
server.on('exit', code => process.exit(code ?? 1));
