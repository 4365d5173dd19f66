// What probed JavaScript reports to. This is the body of a function that gets `fs` and `folder`.
// Each report is written at once, because runners kill their workers: [file, probe, "test file:offset", arguments?].
/* global fs, folder, encode */
/* oxlint-disable no-unused-vars -- the text that is added after this calls `start` */
function start() {
  const MOST_CALLS = 40
  const MOST_TRIES = 400
  const LONGEST_CALL = 4000
  // Tests may replace these later.
  const { writeSync } = fs
  const { stringify } = JSON
  const log = fs.openSync(`${folder}/${process.pid}.log`, 'a')
  const write = (report) => writeSync(log, `${stringify(report)}\n`)
  const files = []
  let test = ''
  let isEncoding = false

  function record(file, id, args, seen) {
    if (isEncoding || seen.size >= MOST_CALLS || seen.tries++ >= MOST_TRIES) return
    isEncoding = true
    try {
      const encoded = Array.from(args, (value) => encode(value))
      const text = stringify(encoded)
      if (text.length > LONGEST_CALL || seen.has(text)) return
      seen.add(text)
      write([file, id, test, encoded])
    } catch {
      // These arguments cannot be made again in another process.
    } finally {
      isEncoding = false
    }
  }

  function probeFor(file) {
    const lastTest = []
    const calls = []
    const hit = (id, args) => {
      if (id < 0) test = `${file}:${-1 - id}`
      else if (lastTest[id] !== test) write([file, id, (lastTest[id] = test)])
      if (args) record(file, id, args, (calls[id] ??= Object.assign(new Set(), { tries: 0 })))
    }
    hit(0)
    return hit
  }

  return (globalThis[Symbol.for('intentbench.probes')] = (file) => (files[file] ??= probeFor(file)))
}
