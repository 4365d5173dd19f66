import { basename } from 'node:path'
import type { TestCase } from '../../../project/index.js'
import { codeBlock, redact } from '../../../text/index.js'
import type { PlacedTest } from './survey.js'
import { wordsIn, type Unit } from './units.js'

const LONGEST_EXAMPLE = 1500
/** Code that would never have been merged, or a case that says nothing of what came. */
const NO_SYMPTOM =
  /ReferenceError|NameError|UnboundLocalError|SyntaxError|MemoryError|is not defined|timed out|Timeout|^test failed$|^failed on (?:setup|teardown)/
/** A stack trace, or pytest's account of how a value came about. */
const TRACE = /\n\s*(?:at |❯ |File "|Traceback|\+\s+(?:where|and) )[^]*/
/** mocha gives the message, its diff, and a stack that opens with the error's name and the message again. */
const SAID_AGAIN = /^(.+)(\n[^]*?)??\n(\w*(?:Error|Exception)(?: \[\w+\])?: )\1[^]*/
/** A message of several lines, such as Node's, has shown the difference already. */
const SECOND_DIFF = /^(.+\n[^]*?\S)\s+\+ expected - actual\n[^]*/
/** Where the copy lay, which differs from run to run. */
const COPY_ROOT = /(?:file:\/\/)?\/[^\s'"]*\/copy-\w{6}\/[^\s'"/]+\/?/g

export function canShow({ example }: PlacedTest): boolean {
  return example !== undefined && example.length <= LONGEST_EXAMPLE
}

/** What a failing case said, unless that points at a faulty file, or at a faulty function that the case does not call. */
export function symptomOf(
  { message = '' }: TestCase,
  test: PlacedTest,
  faulty: readonly Pick<Unit, 'name' | 'path'>[],
): string | undefined {
  const symptom = redact(message)
    .replace(TRACE, '')
    .replace(SAID_AGAIN, '$3$1$2')
    .replace(SECOND_DIFF, '$1')
    .replace(COPY_ROOT, './')
    .replace(/ at 0x[0-9a-f]+/g, '')
    .trim()
  const [said, shown] = [wordsIn(symptom), wordsIn(test.example ?? '')]
  const points = faulty.some(
    ({ name, path }) => symptom.includes(basename(path)) || (said.has(name) && !shown.has(name)),
  )
  return symptom === '' || points || NO_SYMPTOM.test(symptom) ? undefined : symptom
}

export function bugReport({ example = '' }: PlacedTest, symptom: string, faults: number): string {
  return [
    'I found a bug. This should pass, with the imports and helpers of our tests:',
    codeBlock(example),
    'Instead I get:',
    codeBlock(symptom),
    `Please find the ${faults > 1 ? 'causes (there may be several) and fix them' : 'cause and fix it'}, for all inputs and not just these.`,
  ].join('\n\n')
}
