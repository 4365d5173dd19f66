import { isOpen, worstFirst } from '../findings.js'
import type { Finding } from '../result.js'
import { auditDetailSchema, type AuditDetail } from '../suite/detail.js'
import { accuracyBlocks } from './accuracy.js'
import { classMeaning } from './terms.js'
import { describeExecution, describePlace, describeSupport } from './words.js'
import { count, groupBy } from '../../text/index.js'
import { textBlock, type Block } from '../../document/index.js'
import { withDetail, type InstrumentReport } from '../../experiment/index.js'

const MOST_SHOWN = 60

export const report: InstrumentReport = {
  overview: (records, { provenance }) => {
    const byTask = groupBy(withDetail(records, auditDetailSchema), ({ record }) => record.task)
    const richest = [...byTask.values()].flatMap((trials) =>
      trials.toSorted((a, b) => openFindings(b.detail) - openFindings(a.detail)).slice(0, 1),
    )
    const folds = richest
      .toSorted((a, b) => openFindings(b.detail) - openFindings(a.detail))
      .slice(0, MOST_SHOWN)
      .map(({ record, detail }, index): Block => ({
        kind: 'fold',
        pageOnly: true,
        open: index === 0,
        title: `${record.task}: ${detail.actual ?? 'no class'}, ${count(openFindings(detail), 'open finding')} (${record.arm}, repeat ${record.repeat})`,
        blocks: [
          { kind: 'columns', columns: [[...requirementBlocks(detail), ...codeBlocks(detail)], findingBlocks(detail)] },
        ],
      }))
    const heading: Block = {
      kind: 'heading',
      pageOnly: true,
      text: 'Findings (for each task, the trial with the most)',
    }
    return [...accuracyBlocks(records, provenance), ...(folds.length > 0 ? [heading, ...folds] : [])]
  },
  task: (record) => {
    const detail = auditDetailSchema.safeParse(record.detail).data
    return detail ? requirementBlocks(detail) : []
  },
  trial: (record) => {
    const detail = auditDetailSchema.safeParse(record.detail).data
    return detail && [...findingBlocks(detail), ...codeBlocks(detail)]
  },
}

function openFindings({ findings }: AuditDetail): number {
  return findings.filter(isOpen).length
}

function requirementBlocks({ requirement }: AuditDetail): Block[] {
  return textBlock(`Requirement ${requirement.id}`, requirement.text)
}

function codeBlocks({ code, findings }: AuditDetail): Block[] {
  return code.map(({ file, startLine, text, omittedLines }) => {
    const places = findings.map(({ lines }) => lines).filter((lines) => lines.file === file)
    const numbers = text.split('\n').map((_, index) => startLine + index)
    return {
      kind: 'code',
      title: omittedLines > 0 ? `${file} (${count(omittedLines, 'more line')} not shown)` : file,
      text,
      firstLine: startLine,
      marked: numbers.filter((line) => places.some((place) => place.startLine <= line && line <= place.endLine)),
    }
  })
}

function findingBlocks({ expected, actual, action, suspect, findings, execution }: AuditDetail): Block[] {
  const meaning = classMeaning(actual)
  const verdict = [
    `${actual ?? 'no class'} (expected: ${expected})`,
    action,
    suspect && 'suspect: B may have seen the wording',
  ]
  return [
    ...textBlock(
      'Class',
      [verdict.filter(Boolean).join(' · '), meaning && `It means that ${meaning}`].filter(Boolean).join('\n'),
    ),
    ...findings.toSorted(worstFirst).flatMap((finding) => textBlock(titleOf(finding), finding.summary)),
    ...textBlock('Execution', describeExecution(execution)),
  ]
}

function titleOf(finding: Finding): string {
  const { severity, lines, coveredBy, executed } = finding
  return [
    severity,
    describePlace(lines),
    describeSupport(finding),
    executed ? 'seen by running the code' : 'LLM-judged',
    ...(coveredBy ? [`covered by ${coveredBy}`] : []),
  ].join(' · ')
}
