export { configuredFlags, loadConfig, type ConfiguredFlags } from './load.js'
export { defineConfig, type Config } from './schema.js'
