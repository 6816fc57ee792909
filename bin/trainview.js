#!/usr/bin/env node
require('../dist/trainview.cjs');
