import * as fc from 'fast-check'
import { editFormats, type EditFormat } from '../edits/outcome.js'

/** Few enough to repeat, and many of them easy to take for syntax. */
const TEXTS = [
  'a()',
  'b()',
  'x = 1',
  'if (x) {',
  '}',
  'def f():',
  'return x',
  '',
  '',
  'é 🦊',
  '$& $1',
  '- item',
  '-- note',
  '++i',
  '+ 1',
  '@@ at',
  '```',
  '=====',
  '*** hi',
  '<think>',
  '</think>',
  '1 | a',
  '\\ n',
  'a\fb',
]

interface Signed {
  sign: ' ' | '-' | '+'
  text: string
}

interface Hunk {
  lines: Signed[]
  oldStart: number
  newStart: number
}

export const damages = [
  'none',
  'crlf-reply',
  'markers',
  'no-closer',
  'no-fence',
  'list-item',
  'path',
  'think',
  'prose',
  'counts',
  'bare-header',
  'order',
  'blank-prefix',
  'all-prefixes',
  'line-numbers',
  'trailing-space',
  'dedent',
  'over-indent',
  'tabs',
  'gutter',
  'cut',
  'typo',
] as const
type Damage = (typeof damages)[number]

/** These can turn one copy of the old text into a true quotation of another, which no reader could detect. */
const MISLEADING: Damage[] = ['line-numbers', 'trailing-space', 'dedent', 'over-indent', 'tabs', 'all-prefixes']

const line = fc.record({
  depth: fc.nat(2),
  text: fc.oneof(
    fc.constantFrom(...TEXTS),
    fc.nat(99).map((n) => `step(${n})`),
  ),
})

export const scenarios = fc.record({
  format: fc.constantFrom(...editFormats),
  unit: fc.constantFrom('    ', '  ', '\t'),
  base: fc.nat(1),
  ending: fc.constantFrom('\n', '\n', '\r\n'),
  bom: fc.constantFrom('', '', '', '\uFEFF'),
  terminated: fc.constantFrom(true, true, false),
  parts: fc.array(
    fc.record({
      gap: fc.array(line, { maxLength: 3 }),
      lead: fc.array(line, { minLength: 1, maxLength: 2 }),
      removed: fc.array(line, { maxLength: 2 }),
      added: fc.array(line, { maxLength: 3 }),
      trail: fc.array(line, { maxLength: 2 }),
    }),
    { minLength: 1, maxLength: 3 },
  ),
  damage: fc.uniqueArray(fc.constantFrom(...damages), { minLength: 1, maxLength: 2 }),
  amount: fc.nat(1000),
})
export type Scenario = typeof scenarios extends fc.Arbitrary<infer Value> ? Value : never

export interface DamagedReply {
  before: string
  intended: string
  reply: string
  /** The damage that was really done. */
  done: Damage[]
}

/** Writes the file, the intended result and the reply, using none of the applier's code. */
export function damagedReply(scenario: Scenario): DamagedReply {
  const { hunks, before, after } = layOut(scenario)
  const unique = hunks.every((hunk) => occurrences(before, side(hunk, '+')) === 1)
  const quoted = hunks.flatMap((hunk) => side(hunk, '+')).filter((text) => text !== '')
  // Damage to the indent that the old text does not show leaves a faultless reply for another edit.
  const unseen = (damage: Damage): boolean =>
    damage === 'tabs'
      ? !quoted.some((text) =>
          text.startsWith(scenario.unit.repeat(1 + (scenario.damage.includes('dedent') ? scenario.base : 0))),
        )
      : quoted.length === 0
  // So do tabs on top of a shift, in a file that never shows how wide one level is.
  const showsLevel = before.some((text) => text.startsWith(scenario.unit) && !text.startsWith(scenario.unit.repeat(2)))
  const possible = scenario.damage.filter(
    (damage) => damage !== 'dedent' || showsLevel || !scenario.damage.includes('tabs'),
  )
  const done = possible.filter((damage) => !MISLEADING.includes(damage) || (unique && !unseen(damage)))
  const has = (damage: Damage): boolean => done.includes(damage)
  const sent = hunks.map((hunk) => damageHunk(hunk, scenario, has))
  const file = (lines: string[]): string =>
    scenario.bom + lines.join(scenario.ending) + (scenario.terminated ? scenario.ending : '')
  const reply = wrap(has('order') ? sent.toReversed() : sent, scenario, has)
  return { before: file(before), intended: file(after), reply, done }
}

function layOut({ parts, unit, base, terminated }: Scenario): { hunks: Hunk[]; before: string[]; after: string[] } {
  const [before, after, hunks]: [string[], string[], Hunk[]] = [[], [], []]
  const signed = (sign: Signed['sign'], lines: Scenario['parts'][number]['gap']): Signed[] =>
    lines.map(({ depth, text }) => ({ sign, text: text && unit.repeat(base + depth) + text }))
  for (const [index, { gap, lead, removed, added, trail }] of parts.entries()) {
    for (const { text } of signed(' ', gap)) [before, after].forEach((lines) => lines.push(text))
    const fresh = removed.length + added.length === 0 ? [{ depth: 0, text: 'fresh()' }] : added
    const last = !terminated && index === parts.length - 1 ? [{ depth: 0, text: 'end()' }] : []
    const lines = [
      ...signed(' ', lead),
      ...signed('-', removed),
      ...signed('+', fresh),
      ...signed(' ', [...trail, ...last]),
    ]
    const hunk = { lines, oldStart: before.length + 1, newStart: after.length + 1 }
    before.push(...side(hunk, '+'))
    after.push(...side(hunk, '-'))
    hunks.push(hunk)
  }
  return { hunks, before, after }
}

function side({ lines }: Hunk, without: Signed['sign']): string[] {
  return lines.filter(({ sign }) => sign !== without).map(({ text }) => text)
}

function occurrences(lines: string[], old: string[]): number {
  return lines.filter((_, at) => old.every((text, offset) => lines[at + offset]?.trim() === text.trim())).length
}

function damageHunk(hunk: Hunk, { unit, base, amount, format }: Scenario, has: (damage: Damage) => boolean): Hunk {
  let number = hunk.oldStart - 1
  const lines = hunk.lines.map(({ sign, text: whole }, index) => {
    let text = whole
    if (has('dedent')) text = text.slice(base * unit.length)
    else if (has('over-indent') && text) text = unit + text
    if (has('tabs'))
      text = text.replace(/^[ \t]+/, (indent) => (unit === '\t' ? '    ' : '\t').repeat(indent.length / unit.length))
    if (has('trailing-space') && sign === '-' && format !== 'search-replace') text += ' '
    if (has('typo') && index === 0) text += '?'
    if (sign !== '+') number++
    return { sign, text: has('gutter') ? `${number} | ${text}` : text }
  })
  const shift = has('line-numbers') ? 1 + (amount % 7) : 0
  return { lines, oldStart: hunk.oldStart + shift, newStart: hunk.newStart + shift }
}

function wrap(hunks: Hunk[], { format, amount }: Scenario, has: (damage: Damage) => boolean): string {
  const fence = has('no-fence') ? [] : ['````']
  const { opening, last, closing } = writeEdit(format, hunks, fence, amount, has)
  const think = has('think')
    ? ['<think>', 'f.txt', '<<<<<<< SEARCH', 'a()', '=======', 'draft()', '>>>>>>> REPLACE', '</think>']
    : []
  const prose = has('prose') ? ['', '- changes the file', '+ keeps the rest', '', 'Done.'] : []
  const text = (lines: string[]): string =>
    lines.map((each) => `${has('list-item') && each ? '   ' : ''}${each}${has('crlf-reply') ? '\r\n' : '\n'}`).join('')
  const [start, body] = [text([...think, ...opening]), text(last)]
  // A cut falls inside the last hunk; one between two whole edits leaves a reply that is valid as it stands.
  if (has('cut')) return start + body.slice(0, Math.max(1, amount % body.trimEnd().length)).replace(/[\r\n]+$/, '')
  return start + body + text([...closing, ...prose])
}

function writeEdit(
  format: EditFormat,
  hunks: Hunk[],
  fence: string[],
  amount: number,
  has: (damage: Damage) => boolean,
): Record<'opening' | 'last' | 'closing', string[]> {
  const path = has('path') ? '`f.txt`' : 'f.txt'
  const prefixed = ({ lines }: Hunk): string[] =>
    lines.map(({ sign, text }) => {
      const lost = (has('blank-prefix') && text === '') || (has('all-prefixes') && !/^[-+@]/.test(text))
      return sign === ' ' && lost ? text : sign + text
    })
  const parts = hunks.map((hunk) => {
    if (format === 'apply-patch') return { head: ['@@'], body: prefixed(hunk), foot: [] }
    if (format === 'udiff') {
      const [oldCount, newCount] = [side(hunk, '+'), side(hunk, '-')].map(({ length }) =>
        Math.max(0, length + (has('counts') ? (amount % 5) - 2 : 0)),
      )
      const header = has('bare-header')
        ? '@@ ... @@'
        : `@@ -${hunk.oldStart},${oldCount} +${hunk.newStart},${newCount} @@`
      return { head: [header], body: prefixed(hunk), foot: [] }
    }
    const [opener, closer] = has('markers')
      ? ['------- SEARCH', '+++++++ REPLACE']
      : ['<<<<<<< SEARCH', '>>>>>>> REPLACE']
    return {
      head: [path, ...fence, opener],
      body: [...side(hunk, '+'), '=======', ...side(hunk, '-')],
      foot: [...(has('no-closer') ? [] : [closer]), ...fence],
    }
  })
  const stars = has('markers') ? ' ***' : ''
  const [before, after] = {
    'search-replace': [[], []],
    udiff: [[...fence, ...(has('path') ? ['--- f.txt', '+++ f.txt'] : ['--- a/f.txt', '+++ b/f.txt'])], fence],
    'apply-patch': [
      [...fence, `*** Begin Patch${stars}`, `*** Update File: ${path}`],
      [...(has('no-closer') ? [] : [`*** End Patch${stars}`]), ...fence],
    ],
  }[format]
  const { head = [], body = [], foot = [] } = parts.pop() ?? {}
  const whole = parts.flatMap((part) => [...part.head, ...part.body, ...part.foot])
  return { opening: [...(before ?? []), ...whole, ...head], last: body, closing: [...foot, ...(after ?? [])] }
}
