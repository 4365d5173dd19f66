import { isOpen } from '../findings.js'
import type { Audit } from '../result.js'
import type { Subject } from '../subject.js'
import { code, joined, rich, strong, type Block, type Text } from '../../document/index.js'
import { describePlace } from './words.js'

type Steps = Record<'intent' | 'ears' | 'tests' | 'code', Text[]>

/** The steps that repair a drift, always in the order intent, design, EARS, tests, code. */
export function repairPath(audit: Audit, subject: Subject, generatedTest: string | undefined): Block {
  const found = stepsFor(audit, subject, generatedTest)
  const design = subject.design ? code(subject.design) : "the segment's design document"
  const steps: [string, Text[]][] = [
    ['Validate intent', found.intent],
    ['Check the design', [rich`See that ${design} says what you decided, and update it first if it does not.`]],
    ['Update EARS', found.ears],
    ['Update tests', found.tests],
    ['Update code', found.code],
  ]
  const items = steps.map(([title, [first = 'Leave as-is.', ...under]]) => ({
    text: rich`${strong(title)}: ${first}`,
    under,
  }))
  return { kind: 'list', style: 'numbered', items }
}

function stepsFor(audit: Audit, subject: Subject, generatedTest: string | undefined): Steps {
  const tag = code(`@spec ${audit.id}`)
  if (audit.classification === 'UNANNOTATABLE') {
    return {
      intent: [
        'Decide what must happen when the forbidden thing is attempted. A tag cannot mark code that must not exist.',
      ],
      ears: [`Add a companion unwanted-behaviour requirement, such as: ${audit.companion ?? ''}`],
      tests: [rich`Add a test, tagged ${tag} and with the companion's ID, that fails if the forbidden thing happens.`],
      code: ['If the companion needs a guard, tag that guard and audit the companion.'],
    }
  }
  const steps = driftSteps(audit, subject, generatedTest)
  if (audit.classification !== 'INCONSISTENT-BLIND') return steps
  return {
    ...steps,
    intent: ['The blind runs read this in different ways. Decide on one observable behaviour.'],
    ears: ['Name its trigger and its response, then audit again.'],
    tests: [rich`Once it is reworded, assert that behaviour in a test tagged ${tag}.`],
    code: ['Leave as-is until the new wording has been audited.'],
  }
}

function driftSteps({ id, findings, tests }: Audit, { siblings }: Subject, generatedTest: string | undefined): Steps {
  const open = findings.filter(isOpen)
  const proposals = open.flatMap(({ proposal, kind }) =>
    proposal === '' ? [] : [`${kind === 'halo' ? 'As a companion unwanted-behaviour requirement: ' : ''}${proposal}`],
  )
  const bugs = open.filter(({ severity }) => severity === 'possible-bug').map(({ lines }) => describePlace(lines))
  const untagged = siblings.filter(
    (sibling) => !sibling.tagged && findings.some(({ coveredBy }) => coveredBy === sibling.id),
  )
  const home = tests[0] ? code(tests[0].file) : 'a new test'
  const under = (lead: string, lines: string[], style = (line: string): Text => line): Text[] =>
    lines.length > 0 ? [lead, ...[...new Set(lines)].map(style)] : []
  const nothing = 'Leave as-is: each finding, if there is any, is a detail, a minority view, or covered by a sibling.'
  return {
    intent:
      open.length > 0
        ? under(
            'Decide whether each of these is meant:',
            open.map(({ summary }) => summary),
          )
        : [nothing],
    ears: under('Where the code is right, say so:', proposals),
    tests: [
      ...(open.length > 0 ? [rich`Assert each decided behaviour in ${home}, tagged ${code(`@spec ${id}`)}.`] : []),
      ...(generatedTest ? [rich`Start from the inputs in ${code(generatedTest)}.`] : []),
    ],
    code: [
      ...under('Where the requirement is right, change the code once its test fails:', bugs, code),
      ...(untagged.length > 0
        ? [
            rich`Split this code or add the tags of ${joined(
              untagged.map((sibling) => code(sibling.id)),
              ', ',
            )}, which it also implements.`,
          ]
        : []),
    ],
  }
}
