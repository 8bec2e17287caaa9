#!/usr/bin/env node
// Package managers link only the commands of direct dependencies, so this one passes on to the executor's.
await import(new URL('bin/x-train-setup.js', import.meta.resolve('@x/executor-tensorflow/package.json')).href);
