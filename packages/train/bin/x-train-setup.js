#!/usr/bin/env node
import { main } from '@x/tfjs-backend/setup';

await main();
