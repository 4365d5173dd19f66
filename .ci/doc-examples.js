// Runs the `sh` blocks of the README and the docs, page by page, in a copy of the checkout and with no key set.
// Blocks marked `console` need a model, the network, a terminal or the reader's own files: see live-examples.js.
import { execFileSync, spawnSync } from 'node:child_process'
import { readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'

const [copy, ...chosen] = process.argv.slice(2)
const pages =
  chosen.length > 0
    ? chosen
    : ['README.md', ...readdirSync('docs').flatMap((name) => (name.endsWith('.md') ? [`docs/${name}`] : []))]
const { PATH, HOME, TMPDIR } = process.env
execFileSync('cp', ['-a', '.', copy])

for (const page of pages) {
  const blocks = [...readFileSync(page, 'utf8').matchAll(/^```sh\n([^]*?)^```$/gm)].map(([, block]) => block)
  // .ci/run has done these two itself.
  const script = blocks
    .join('')
    .replace(/^npm ci && /gm, '')
    .replace(/^npm test\b.*$/gm, '')
  if (script.trim() === '') continue
  for (const folder of ['results', '.intentbench']) rmSync(join(copy, folder), { recursive: true, force: true })
  const { status, stdout, stderr } = spawnSync('bash', ['-exo', 'pipefail', '-c', script], {
    cwd: copy,
    env: { PATH, HOME, TMPDIR },
    encoding: 'utf8',
    maxBuffer: Infinity,
    stdio: ['ignore', 'pipe', 'pipe'],
  })
  console.log(`${status === 0 ? 'ok    ' : 'FAILED'} ${page} (${blocks.length} blocks)`)
  if (status === 0) continue
  console.log(stdout.slice(-3000), stderr.slice(-3000))
  process.exitCode = 1
}
