#!/usr/bin/env node
import module from 'node:module'

// From Node 22 on, this shortens every start after the first. The variable carries it to vitest's worker.
const cache = module.enableCompileCache?.().directory
if (cache) process.env.NODE_COMPILE_CACHE ??= cache

await import('../dist/bench/cli/main.js')
