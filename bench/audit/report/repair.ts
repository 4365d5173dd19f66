import { isOpen, type Audit } from '../index.js'
import type { Subject } from '../subject.js'
import { escapeMarkdown, inlineCode } from '../../text/index.js'
import { describePlace } from './words.js'

type Steps = Record<'intent' | 'ears' | 'tests' | 'code', string[]>

/** The way back to coherence, always in the order intent, design, EARS, tests, code. */
export function repairPath(audit: Audit, subject: Subject, generatedTest: string | undefined): string {
  const { intent, ears, tests, code } = stepsFor(audit, subject, generatedTest)
  const design = subject.design ? inlineCode(subject.design) : "the segment's design document"
  const steps: [string, string[]][] = [
    ['Validate intent', intent],
    ['Check the design', [`See that ${design} says what you decided, and update it first if it does not.`]],
    ['Update EARS', ears],
    ['Update tests', tests],
    ['Update code', code],
  ]
  return steps
    .map(([title, [first = 'Leave as-is.', ...more]], index) =>
      [`${index + 1}. **${title}**: ${first}`, ...more.map((line) => `   - ${line}`)].join('\n'),
    )
    .join('\n')
}

function stepsFor(audit: Audit, subject: Subject, generatedTest: string | undefined): Steps {
  const tag = inlineCode(`@spec ${audit.id}`)
  if (audit.classification === 'UNANNOTATABLE') {
    return {
      intent: ['Decide what must happen when the forbidden thing is attempted. No line of code can carry an absence.'],
      ears: [`Add a companion unwanted-behaviour requirement, such as: ${escapeMarkdown(audit.companion ?? '')}`],
      tests: [`Add a test, tagged ${tag} and with the companion's ID, that fails if the forbidden thing happens.`],
      code: ['If the companion needs a guard, tag that guard and audit the companion.'],
    }
  }
  const steps = driftSteps(audit, subject, generatedTest)
  if (audit.classification !== 'INCONSISTENT-BLIND') return steps
  return {
    ...steps,
    intent: ['The blind runs read this in different ways. Decide on one observable behaviour.'],
    ears: ['Name its trigger and its response, then audit again.'],
    tests: [`Once it is reworded, assert that behaviour in a test tagged ${tag}.`],
    code: ['Leave as-is until the new wording has been audited.'],
  }
}

function driftSteps({ id, findings, tests }: Audit, { siblings }: Subject, generatedTest: string | undefined): Steps {
  const open = findings.filter(isOpen)
  const proposals = open.flatMap(({ proposal, kind }) =>
    proposal === ''
      ? []
      : [`${kind === 'halo' ? 'As a companion unwanted-behaviour requirement: ' : ''}${escapeMarkdown(proposal)}`],
  )
  const bugs = open
    .filter(({ severity }) => severity === 'possible-bug')
    .map(({ lines }) => inlineCode(describePlace(lines)))
  const untagged = siblings.filter(
    (sibling) => !sibling.tagged && findings.some(({ coveredBy }) => coveredBy === sibling.id),
  )
  const home = tests[0] ? inlineCode(tests[0].file) : 'a new test'
  const under = (lead: string, lines: string[]): string[] => (lines.length > 0 ? [lead, ...new Set(lines)] : [])
  const nothing = 'Leave as-is: no finding has most runs behind it and no sibling to cover it.'
  return {
    intent:
      open.length > 0
        ? under(
            'Decide whether each of these is meant:',
            open.map(({ summary }) => escapeMarkdown(summary)),
          )
        : [nothing],
    ears: under('Where the code is right, say so:', proposals),
    tests: [
      ...(open.length > 0 ? [`Assert each decided behaviour in ${home}, tagged ${inlineCode(`@spec ${id}`)}.`] : []),
      ...(generatedTest ? [`Start from the inputs in ${inlineCode(generatedTest)}.`] : []),
    ],
    code: [
      ...under('Where the requirement is right, change the code once its test fails:', bugs),
      ...(untagged.length > 0
        ? [
            `Split this code or add the tags of ${untagged.map((sibling) => inlineCode(sibling.id)).join(', ')}, which it also implements.`,
          ]
        : []),
    ],
  }
}
