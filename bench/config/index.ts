export { loadConfig } from './load.js'
export { defineConfig, type Config } from './schema.js'
