#!/usr/bin/env node
// Package managers link only the commands of direct dependencies, so this one passes on to @x/logger's.
await import(new URL('bin/x-train-report.js', import.meta.resolve('@x/logger/package.json')).href);
