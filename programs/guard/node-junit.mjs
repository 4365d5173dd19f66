// node:test's own JUnit reporter, which writes no failure for a hook or a parent test. Here the tests under it fail.
import { resolve } from 'node:path'
import { junit } from 'node:test/reporters'

export default async function* report(source) {
  const events = []
  /** The results so far that have not met their parent. */
  const results = []
  for await (const { type, data } of source) {
    const event = { type, data }
    events.push(event)
    if (type !== 'test:pass' && type !== 'test:fail') continue
    const first = results.findLastIndex((result) => result.event.data.nesting <= data.nesting) + 1
    const beneath = results.splice(first).flatMap((result) => [result.event, ...result.beneath])
    const error = data.details?.error
    if (type === 'test:fail' && !data.todo && error?.failureType !== 'subtestsFailed') {
      for (const test of [...beneath, ...testsOfFile(data, results)]) fail(test, error)
    }
    results.push({ event, beneath })
  }
  yield* junit(events)
}

/** A failed hook at the top of a file is reported as a test that bears the file's name. */
function testsOfFile({ name, nesting, details }, results) {
  if (nesting > 0 || details.error?.failureType !== 'hookFailed') return []
  return results
    .filter(({ event }) => event.data.file === resolve(name))
    .flatMap(({ event, beneath }) => [event, ...beneath])
}

function fail(event, error) {
  const { type, data } = event
  if (type === 'test:pass' && !data.skip && !data.todo)
    Object.assign(event, { type: 'test:fail', data: { ...data, details: { ...data.details, error } } })
}
