// Starts `npm run ui`, and checks that it serves its page and that the suites run to their end. Misses are red there.
import { spawn } from 'node:child_process'
import { stripVTControlCharacters } from 'node:util'

const LIMIT_MS = 300_000

// Its own process group, so that npm, vitest and their children end together.
const ui = spawn('npm', ['run', 'ui', '--', '--open=false'], { detached: true, stdio: ['pipe', 'pipe', 'inherit'] })
const stop = () => ui.exitCode === null && process.kill(-Number(ui.pid), 'SIGTERM')
const limit = setTimeout(stop, LIMIT_MS)

let output = ''
let served = false
for await (const chunk of ui.stdout) {
  output += stripVTControlCharacters(String(chunk))
  if (!/(?:Waiting|Watching) for file changes/.test(output)) continue
  const address = /http:\/\/localhost:\S+/.exec(output)?.[0]
  served = address !== undefined && (await fetch(address, { redirect: 'manual' })).status < 400
  break
}
clearTimeout(limit)
stop()

const ok =
  served &&
  /^Report: /m.test(output) &&
  output.includes('✓ verdict') &&
  output.includes('✓ gate: ') &&
  !output.includes('× gate: ')
console.log(ok ? 'ok     npm run ui' : `FAILED npm run ui\n${output.slice(-3000)}`)
process.exitCode = ok ? 0 : 1
