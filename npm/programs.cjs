// Finds and starts the binaries, which an optional dependency holds for each platform.

const { spawn } = require('node:child_process');

const isWindows = process.platform === 'win32';

/** @type {NodeJS.Signals[]} */
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'];

/**
 * Returns the path of one of this platform's binaries, or throws to say why there is none.
 * @param {string} name
 * @returns {string}
 */
function locate(name) {
  /** @type {{ version: string, optionalDependencies?: Record<string, string> }} */
  const { version, optionalDependencies = {} } = require('../package.json');
  const platform = `${process.platform}-${process.arch}`;
  const holder = `@dryfit/${platform}`;
  if (!(holder in optionalDependencies)) {
    throw new Error(`this package does not support ${platform}; get one that does, or build dryfit with Go`);
  }
  let installed;
  try {
    installed = require(`${holder}/package.json`).version;
  } catch {
    throw new Error(
      `the optional dependency ${holder}, which holds the binaries, is not installed; ` +
        `install dryfit-${platform}-${version}.tgz too, and without --omit=optional`,
    );
  }
  // The kit and the binary share a private protocol.
  if (installed !== version) {
    throw new Error(`${holder} is version ${installed} and dryfit is ${version}; install both anew`);
  }
  return require.resolve(`${holder}/${name}${isWindows ? '.exe' : ''}`);
}

/**
 * Runs a binary with this process's arguments and streams, and ends as it does.
 * @param {string} name
 */
function launch(name) {
  /** @param {any} error */
  const fail = error => {
    console.error(`${name}: ${error.message}`);
    process.exit(1);
  };
  /** @type {import('node:child_process').ChildProcess} */
  let child;
  for (const signal of SIGNALS) {
    // On Windows the console tells the child itself, and kill would leave it no time to clean up.
    process.on(signal, () => isWindows || child.kill(signal));
  }
  try {
    child = spawn(locate(name), process.argv.slice(2), { stdio: 'inherit' });
  } catch (error) {
    return fail(error);
  }
  child.on('error', fail).on('exit', (code, signal) => {
    if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
    process.exit(code ?? 1);
  });
}

module.exports = { launch, locate };
