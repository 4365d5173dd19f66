import { posix } from 'node:path'
import { packageVersion } from '../../files/index.js'
import { oneLine } from '../../text/index.js'
import type { Place } from '../result.js'
import { ACCEPTED } from './accepted.js'
import { problemsIn, RULES, type Review } from './problems.js'

export const SARIF_SIGNATURE = /"driver": \{\s*"name": "intentbench audit/

/** A SARIF 2.1.0 log. `prefix` leads from the repository's root, where code scanning starts its paths, to the project. */
export function sarifOf(review: Review, prefix: string): object {
  const { audited, mock, unaudited } = review
  const locationOf = ({ file, startLine, endLine }: Place): object => ({
    physicalLocation: {
      artifactLocation: {
        uri: posix.join(prefix, file).split('/').map(encodeURIComponent).join('/'),
        uriBaseId: '%SRCROOT%',
      },
      region: { startLine, endLine },
    },
  })
  // In a message, braces are placeholders and square brackets are links.
  const messageOf = (text: string): object => ({
    text: `${mock ? 'MOCK: ' : ''}${oneLine(text, 2000)}`.replace(/[{}]/g, '$&$&').replace(/[[\]]/g, '\\$&'),
  })
  const failures = [
    ...(unaudited === null ? [] : [unaudited]),
    ...audited.flatMap(({ audit: { id, outcome, reason } }) =>
      outcome === 'error' ? [`${id} was not audited: ${reason}`] : [],
    ),
  ]
  const results = problemsIn(review).map(
    ({ id, rule, level, message, place, requirement, key, accepted, unconfirmed }) => ({
      ruleId: rule,
      ruleIndex: Object.keys(RULES).indexOf(rule),
      level,
      message: messageOf(
        `${id}: ${message}${unconfirmed ? ' (A model chose this code; nobody has confirmed it.)' : ''} The requirement: ${requirement.text}`,
      ),
      locations: place ? [locationOf(place)] : [],
      relatedLocations: requirement.spec ? [{ id: 1, ...locationOf(requirement.spec), message: messageOf(id) }] : [],
      partialFingerprints: { 'intentbench/v1': `${id}:${rule}:${key}` },
      suppressions: accepted
        ? [{ kind: 'external', status: 'accepted', justification: `Listed in ${ACCEPTED.name}.` }]
        : [],
      properties: { requirement: id, unconfirmed },
    }),
  )
  const rules = Object.entries(RULES).map(([id, text]) => ({
    id,
    shortDescription: { text },
    fullDescription: { text },
    help: { text },
  }))
  return {
    $schema: 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: `intentbench audit${mock ? ' (MOCK)' : ''}`, version: packageVersion, rules } },
        invocations: [
          {
            executionSuccessful: failures.length === 0,
            toolExecutionNotifications: failures.map((text) => ({ level: 'error', message: messageOf(text) })),
          },
        ],
        results,
        properties: { mock, audited: audited.map(({ audit }) => audit.id) },
      },
    ],
  }
}
