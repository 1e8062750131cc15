#!/usr/bin/env node
require('./programs.cjs').launch('dryfit');
