import { readFileSync } from 'node:fs'

// Every report carries a copy of these libraries, so it carries their licences too.
const licences = ['@observablehq/plot', 'd3'].map(
  (name) => `${name}\n${readFileSync(`node_modules/${name}/LICENSE`, 'utf8')}`,
)

/** Bundles the script of report.html. */
export default {
  input: 'reporters/html/page/main.ts',
  output: {
    file: 'dist/reporters/html/page.bundle.js',
    format: 'iife',
    minify: true,
    postBanner: `/*!\n${licences.join('\n')}*/`,
  },
}
