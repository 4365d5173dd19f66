import { describe, expect, test } from 'vitest'
import { checklistSchema } from '../checklist.js'
import { scanProse } from '../evaluator/scan-prose.js'
import { buildChecklist } from './build.js'

const build = (text: string, name = 'spec.md') => buildChecklist({ name, text })
const texts = (text: string, name?: string) => build(text, name).requirements.map((found) => found.text)
const items = (text: string, name?: string) => build(text, name).items.map((item) => item.text)
const DECLARATION = 'The key words "MUST", "SHOULD" and "MAY" are to be interpreted as described in RFC 2119.'

describe('what counts as a requirement', () => {
  test.for([
    'Mustard is yellow. The shoulder is shallow. Maybe the mayor came in MAY 2021.',
    'The word "MUST" is strong, and a MUST differs from a SHOULD.',
    'Set `mode = MUST_EXIST` or call `must(x)`.',
    'Should the cache be shared? It is a must-have.',
    '**User Story:** As a clerk, I want a list, so that I must not search.',
    'IN NO EVENT SHALL THE AUTHORS BE LIABLE.',
    '```\nThe sample MUST be skipped.\n```\n\n    // Indented code MUST be skipped.',
    '<!-- A comment MUST be skipped. -->\n\n~~Struck text MUST be skipped.~~',
    '---\ntitle: Front matter MUST be skipped\n---\n',
    '---\n# A comment\ntitle: Front matter MUST be skipped\n---\n',
    '+++\ntitle = "Front matter MUST be skipped"\n+++\n',
    '## Copyright Notice\n\nCopies must include this text.',
    '- **SHALL**: Indicates a mandatory requirement',
    DECLARATION,
    '',
  ])('nothing in %j', (text) => {
    expect(build(text)).toMatchObject({ requirements: [], items: [] })
  })

  test.for([
    ['Clients MUST NOT cache it.', 'MUST', 'P0', 'high'],
    ['A name is REQUIRED.', 'MUST', 'P0', 'high'],
    ['A name is NOT REQUIRED.', 'MAY', 'P2', 'high'],
    ['The API shall answer.', 'SHALL', 'P0', 'high'],
    ['The RECOMMENDED value is 3.', 'SHOULD', 'P1', 'high'],
    ['Values MAY be added, but MUST be new.', 'MUST', 'P0', 'high'],
    ['Users must sign in.', 'MUST', 'P0', 'medium'],
    ['Never log a password.', 'MUST', 'P0', 'medium'],
    ['Pages should load quickly.', 'SHOULD', 'P1', 'medium'],
  ])('%s is a %s', ([text, level, priority, confidence]) => {
    expect(checklistSchema.parse(build(text))).toMatchObject({
      requirements: [{ text, level }],
      items: [{ priority, confidence }],
    })
  })

  test('lower-case words do not bind in a spec that adopts RFC 2119', () => {
    const body = 'Peers MUST reply. Readers must be patient.'
    expect(texts(body)).toHaveLength(2)
    expect(texts(`${DECLARATION}\n\n${body}`)).toEqual(['Peers MUST reply.'])
  })

  test('a section named like boilerplate still gives its capital keywords', () => {
    expect(texts('## Acknowledgments\n\nWe must thank the list. Peers MUST send one.')).toEqual([
      'Peers MUST send one.',
    ])
  })

  test('acceptance criteria and labelled lines need no keyword, in any language', () => {
    const spec =
      '## Acceptance Criteria\n1. Guests can pay by card\n2. 注文を保存すること\n\n## More\n- `[x]` **PAY-007**: Refunds take a day.\n- An idle remark here.'
    expect(build(spec).requirements).toMatchObject([
      { text: 'Guests can pay by card', ptr: '/acceptance-criteria/1', line: 2 },
      { text: '注文を保存すること' },
      { text: 'Refunds take a day.', label: 'PAY-007', line: 6 },
    ])
  })

  test('reads tables, quotes and headings', () => {
    const spec =
      '### Clients MUST send a date\n\n> Peers **MUST** use [TLS](x.md).\n\n| ID | Rule |\n|--|--|\n| R-1 | Keys MUST expire. |\n| `ro` | MUST |'
    expect(build(spec).requirements).toMatchObject([
      { text: 'Clients MUST send a date' },
      { text: 'Peers MUST use TLS.', line: 3 },
      { text: 'Keys MUST expire.', label: 'R-1', line: 7 },
      { text: '`ro` | MUST' },
    ])
  })
})

describe('HTML', () => {
  const html = [
    '<h2>Hooks</h2>',
    '<p>A sender must not:</p><ul><li>log keys</li><li>skip <b>retries</b></li></ul>',
    '<table><tr><th>Rule</th><th>Why</th></tr>',
    '<tr><td>Clients MUST pin',
    '  certificates</td><td>safety</td></tr></table>',
    '<pre>Samples MUST be skipped</pre><p>Proxies MAY cache</p>',
  ].join('\n')

  test.for([
    ['spec.md', html],
    ['spec.html', `<!DOCTYPE html><head><title>It MUST be skipped</title></head>${html}`],
  ])('in %s is cut at its paragraphs, items and cells', ([name, text]) => {
    expect(build(text, name).requirements).toMatchObject([
      { text: 'A sender must not: log keys', line: 2, section: 'Hooks' },
      { text: 'A sender must not: skip retries' },
      { text: 'Clients MUST pin certificates' },
      { text: 'Proxies MAY cache', line: 6 },
    ])
  })
})

describe('sentences', () => {
  test.for([
    [
      'Peers MUST drop junk, e.g. Bad frames (see Section 4.2). Done.',
      ['Peers MUST drop junk, e.g. Bad frames (see Section 4.2).'],
    ],
    ['It is slow. min_rtt MUST be set to `a. B`.', ['min_rtt MUST be set to `a. B`.']],
    [
      'The pump shall stop\nWhen it rains, the roof shall close',
      ['The pump shall stop', 'When it rains, the roof shall close'],
    ],
    ['WHEN it rains\nTHE roof SHALL close', ['WHEN it rains THE roof SHALL close']],
    ['It SHALL show "Wrong code. Try again." Done.', ['It SHALL show "Wrong code. Try again."']],
    ['1.1 THE app SHALL beep\n1.2. WHEN hot THE fan SHALL run', ['THE app SHALL beep', 'WHEN hot THE fan SHALL run']],
    ['Keys MUST follow Section\n4.2. The rest is free.', ['Keys MUST follow Section 4.2.']],
    [':::note\nIds MUST match `[^1]`.[^a] Logs MUST rotate.\n:::', ['Ids MUST match `[^1]`.', 'Logs MUST rotate.']],
    ['Pages MUST strip <script> tags.', ['Pages MUST strip <script> tags.']],
    ['SYS_2: The pump shall stop\nR3. Dr. J. Doe shall sign', ['The pump shall stop', 'Dr. J. Doe shall sign']],
    ['Probes MUST be ack-\neliciting.', ['Probes MUST be ack-eliciting.']],
    ['* `id` (string) is the name.\n  This MUST be unique.', ['`id` (string) is the name. This MUST be unique.']],
    ['Pass `<id>` or <name>; it MUST exist &amp; match.', ['Pass `<id>` or <name>; it MUST exist & match.']],
  ] as const)('%j', ([text, expected]) => {
    expect(texts(text)).toEqual(expected)
  })
})

describe('items', () => {
  test.for([
    ['However, a peer MUST NOT send it unless asked.', 'Ensure that a peer will not send it unless asked.'],
    ['IF the key is old THEN THE API SHALL refuse', 'Ensure that, if the key is old then the API will refuse.'],
    ['Peers MAY use `MUST_X` but SHOULD NOT store it.', 'Check that peers may use `MUST_X` but will not store it.'],
    ['- MUST NOT begin with a hyphen', 'Do not begin with a hyphen.'],
    ['Log entries must be signed.', 'Ensure that Log entries will be signed.'],
  ])('%s', ([text, item]) => {
    expect(items(text)).toEqual([item])
  })

  test.for([
    ['R2 | Store the CVV | MUST NOT', 'Do not store the CVV.'],
    ['MUST NOT | Gzip |', 'Do not support Gzip.'],
    ['`name` | no | MUST be short', 'Ensure that `name` will be short.'],
  ])('the row %s keeps its subject', ([row, item]) => {
    expect(items(`| A | B | C |\n|--|--|--|\n| ${row} |`)).toEqual([item])
  })

  test('a list item takes its subject, condition and negation from the lead-in', () => {
    expect(
      items(
        'If it is late, a peer:\n\n- MAY wait; and\n- MUST NOT retry.\n\nThe app must not:\n\n- store cards\n- sell data',
      ),
    ).toEqual([
      'Allow that, if it is late, a peer may wait.',
      'Ensure that, if it is late, a peer will not retry.',
      'Ensure that the app will not: store cards.',
      'Ensure that the app will not: sell data.',
    ])
  })

  test('a scenario keeps its WHEN, and a lead-in its list', () => {
    expect(items('- **WHEN** the cart is empty\n- **THEN** checkout MUST fail')).toEqual([
      'Ensure that, when the cart is empty then checkout will fail.',
    ])
    expect(build('The state MUST be one of:\n\n- open\n- shut').items[0]?.details).toEqual(['open', 'shut'])
  })

  test('ids survive edits elsewhere, and differ for a repeated sentence', () => {
    const ids = (text: string) => build(text).items.map(({ id }) => id)
    const [id] = ids('## 1. Keys\n\nKeys MUST expire.')
    expect(ids('## 1. New\n\nLogs MUST rotate.\n\n## 2. Keys\n\nKeys MUST be long. Keys MUST expire.')).toContain(id)
    expect(new Set(ids('Keys MUST expire. Keys MUST expire.')).size).toBe(2)
  })

  test('a placeholder is low-signal', () => {
    expect(build('Replies MUST arrive within TBD.').items[0]?.quality_status).toBe('LOW_SIGNAL')
  })
})

describe('RFC text', () => {
  const rfc = [
    '4.1.  Sending',
    '',
    '   A sender waits.  When the timer fires, it MUST send a probe at step',
    '   2. Then it rests.  An endpoint that has seen a loss MUST NOT raise the',
    '',
    'Doe                         Standards Track                    [Page 9]',
    '\f',
    'RFC 9999                         Probes                        May 2021',
    '',
    '   window until the period ends.',
    '',
    '      if (late) {',
    '        // This MUST be skipped.',
    '      }',
    '',
    '   o  A peer MAY ignore the delay, since these acknowledgments are never',
    '      delayed (Section 13 of [TRANSPORT]);',
    '',
    '      |  Note: Peers SHOULD be',
    '      |  patient.',
  ].join('\n')

  test.for(['rfc.txt', 'rfc.md', 'rfc'])('is joined across lines and pages in %s', (name) => {
    expect(build(rfc, name).requirements).toMatchObject([
      { text: 'When the timer fires, it MUST send a probe at step 2.', line: 3, ptr: '/4.1-sending/1' },
      { text: 'An endpoint that has seen a loss MUST NOT raise the window until the period ends.', line: 4 },
      {
        text: 'A peer MAY ignore the delay, since these acknowledgments are never delayed (Section 13 of [TRANSPORT]);',
      },
      { text: 'Note: Peers SHOULD be patient.', line: 19 },
    ])
  })
})

describe('requirements typed without capitals or full stops', () => {
  const LINES = [
    'the system shall log each error',
    'when a user signs in, the system shall record the time',
    'if the disk is full then the system shall not write',
    'while it is offline the app shall queue edits',
    'admins must confirm a deletion',
  ]

  test.for(['spec.md', 'spec.txt'])('stand a line each in %s, for the evaluator too', (name) => {
    expect(texts(LINES.join('\n'), name)).toEqual(LINES)
    expect(scanProse(LINES.join('\n'), name === 'spec.md').map(({ text }) => text)).toEqual(LINES)
  })

  test('may wrap after their condition', () => {
    const text = 'when it rains\nthe roof shall close\nwhen it stops\nthe roof shall open'
    const found = ['when it rains the roof shall close', 'when it stops the roof shall open']
    expect([texts(text), scanProse(text, true).map((clause) => clause.text)]).toEqual([found, found])
  })

  test.for([
    'the system shall retry\nif it must wait',
    'the system shall lock the account\nwhen the third try fails',
    'the system shall stop\nand the pump shall close',
    'A peer MUST send it, in which case\nthe other peer MUST answer.',
  ])('but %j is one', (text) => {
    expect(texts(text)).toEqual([text.replace('\n', ' ')])
  })
})

test('reStructuredText keeps its notes and headings, and loses its code and comments', () => {
  const text = [
    '=====\nTitle\n=====',
    'Limits\n~~~~~~',
    'A client MUST send this::',
    '    The literal MUST be skipped.',
    '.. code-block:: text\n   :caption: It MUST be skipped.',
    '   The sample MUST be skipped.\n\n   Its second part MUST be skipped.',
    '.. A comment MUST be skipped,\n   and its second line MUST be too.',
    '.. note::\n\n   A server MUST answer.',
    'Errors\n~~~~~~',
    'A proxy MUST NOT retry.',
  ].join('\n\n')
  const found = ['A client MUST send this:', 'A server MUST answer.', 'A proxy MUST NOT retry.']
  expect(build(text, 'spec.rst').requirements.map(({ section, line }) => [section, line])).toEqual([
    ['Limits', 8],
    ['Limits', 24],
    ['Errors', 29],
  ])
  expect([texts(text, 'spec.rst'), scanProse(text, false).map((clause) => clause.text)]).toEqual([found, found])
})
