#!/usr/bin/env node
// Package managers link only the commands of direct dependencies, so this one passes on to @x/tfjs-backend's.
await import(new URL('bin/x-train-setup.js', import.meta.resolve('@x/tfjs-backend/package.json')).href);
