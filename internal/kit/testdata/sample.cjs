// A correct descriptor, with some of its methods replaced.
module.exports = (methods = {}) => ({
  contractVersion: 1,
  id: 'sample-cli',
  capabilities: { detection: false, configuration: false, oneShotLaunch: true, persistentSession: false },
  create: config => ({
    config,
    launchPolicy: () => ({ mode: 'one-shot' }),
    resolveLaunch: ({ prompt }) => ({ command: config.command, prefix: config.conformanceFixture.prefix, args: ['--', prompt] }),
    ...methods,
  }),
});
