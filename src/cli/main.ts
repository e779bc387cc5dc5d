#!/usr/bin/env node
import { CONSOLE_DIR } from './package.ts';
import { run } from './run.ts';
import { serve } from './serve.ts';

await run((command) => serve(command, CONSOLE_DIR));
