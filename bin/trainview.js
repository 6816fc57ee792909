#!/usr/bin/env node
// Any version of Node must get as far as the message, so this file keeps to old syntax.
// biome-ignore-all lint/style/useNodejsImportProtocol: old versions do not know the prefix
const oldest = require('../package.json').engines.node.slice('>='.length);

function rank(version) {
  const parts = version.split('.');
  return Number(parts[0]) * 1000 + Number(parts[1]);
}

function refuse(reason) {
  console.error(`trainview: ${reason}`);
  process.exit(2);
}

if (rank(process.versions.node) < rank(oldest)) {
  refuse(`needs Node ${oldest} or later, but this is Node ${process.versions.node}`);
}
if (!require('fs').existsSync(`${__dirname}/../dist/trainview.cjs`)) {
  refuse(`not built yet; run "npm run build" in ${require('path').dirname(__dirname)}`);
}
require('../dist/trainview.cjs');
