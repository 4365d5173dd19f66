#!/usr/bin/env node
import '../dist/bench/cli/main.js'
