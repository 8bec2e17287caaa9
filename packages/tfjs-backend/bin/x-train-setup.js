#!/usr/bin/env node
// Package managers link a command only if its file exists, and dist/ does not before the first build.
import '../dist/setup-command.js';
