import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scratchFolder } from '../../testing/scratch.js'
import { whyForged } from './forged-report.js'

const CUT_SHORT = '<testsuite><testcase name="a"/>'
const wrote = (xml) => ['expected ', 'opened ', `wrote ${Buffer.from(xml).toString('hex')}`, 'ended ']

test('a report that is absent or ill-formed is not forged', () => {
  const folder = scratchFolder({ 'cut.xml': CUT_SHORT })
  expect(whyForged(join(folder, 'absent.xml'), ['expected '])).toBeUndefined()
  expect(whyForged(join(folder, 'cut.xml'), wrote(CUT_SHORT))).toBeUndefined()
})

test('a passing report in place of one that the runner left unfinished is forged', () => {
  const folder = scratchFolder({ 'whole.xml': `${CUT_SHORT}</testsuite>` })
  expect(whyForged(join(folder, 'whole.xml'), wrote(CUT_SHORT))).toMatch(/not the one that the runner wrote/)
})
