import { readdirSync } from 'node:fs'
import { cpus } from 'node:os'
import { isQuick } from './size.js'

/** Each `NAME.perf.ts` beside this file exports one of these as `run`, and returns Markdown. */
export type Benchmark = () => Promise<string>

const available = readdirSync(new URL('.', import.meta.url)).flatMap((file) => /^(.+)\.perf\.js$/.exec(file)?.[1] ?? [])
const wanted = process.argv.slice(2).filter((word) => word !== '--quick')
const unknown = wanted.filter((name) => !available.includes(name))
if (unknown.length > 0) {
  console.error(`No benchmark is named ${unknown.join(', ')}. Choose from ${available.join(', ')}.`)
  process.exit(2)
}

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model ?? 'unknown processor'}`)
for (const name of wanted.length > 0 ? wanted : available) {
  const { run }: { run: Benchmark } = await import(`./${name}.perf.js`)
  const figures = await run()
  console.log(isQuick ? `ok     ${name}` : `\n## ${name}\n\n${figures}`)
}
