import { readFileSync } from 'node:fs'
import { globSync } from 'tinyglobby'

// Every report carries a copy of these libraries, so it carries their licences too.
const licences = ['@observablehq/plot', 'd3'].map(
  (name) => `${name}\n${readFileSync(`node_modules/${name}/LICENSE`, 'utf8')}`,
)

/** Bundles the script of report.html. */
const page = {
  input: 'bench/document/page/main.ts',
  output: {
    file: 'dist/bench/document/page.bundle.js',
    format: 'iife',
    minify: true,
    postBanner: `/*!\n${licences.join('\n')}*/`,
  },
}

/**
 * Compiles each source file to its own place in dist/. An import through a folder's index.ts becomes an import of the
 * one file that it needs, so a command does not load whole folders as it starts.
 */
const modules = {
  input: globSync('{bench,reporters,suites}/**/*.ts', { ignore: ['**/*.test.ts', 'bench/document/page'] }),
  platform: 'node',
  external: (id) => !/^[./]/.test(id) && !id.endsWith('.ts'),
  treeshake: { moduleSideEffects: false },
  optimization: { inlineConst: false },
  preserveEntrySignatures: 'strict',
  output: { dir: 'dist', preserveModules: true, preserveModulesRoot: '.', cleanDir: true, minify: false },
}

export default [modules, page]
