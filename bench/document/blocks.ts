/** A report as plain data. Every string in it is literal text: the renderers do all the escaping. */

import type { TrialAddress } from './address.js'

export type Span = string | { code: string } | { strong: string } | { link: string; to: TrialAddress }
export type Text = string | Span[]

export const code = (text: string): Span[] => [{ code: text }]
export const strong = (text: string): Span[] => [{ strong: text }]

/** Words that open a trial on the page. A record will do as the address. */
export const trialLink = (text: string, { suite, task, arm, repeat }: TrialAddress): Span[] => [
  { link: text, to: { suite, task, arm, repeat } },
]

/** The words alone, as a terminal shows them. */
export function plainText(text: Text): string {
  const words = (span: Span): string =>
    typeof span === 'string' ? span : 'code' in span ? span.code : 'strong' in span ? span.strong : span.link
  return [text].flat().map(words).join('')
}

/** A sentence with spans in it: rich`See ${code(path)}.` */
export function rich(literals: TemplateStringsArray, ...values: Text[]): Span[] {
  return literals.flatMap((literal, index) => [literal, values[index] ?? ''].flat())
}

export type Tone = 'good' | 'bad' | 'neutral'

export interface ForestRow {
  label: string
  /** The effect, interval and verdict in words. */
  summary: string
  estimate: number
  low: number | null
  high: number | null
  tone: Tone
}

export type Chart =
  | { type: 'forest'; axis: string; log: boolean; rows: ForestRow[] }
  | { type: 'scatter'; x: string; y: string; points: { label: string; x: number; y: number }[] }
  | {
      type: 'bars'
      axis: string
      most?: number
      bars: { group: string; series: string; value: number; text: string }[]
    }
  | { type: 'line'; x: string; y: string; points: { series: string; x: number; y: number }[] }

export interface Table {
  header: string[]
  rows: (string | number)[][]
  /** The first column holds task ids, which open their task on the page. */
  tasks?: boolean
  /** The page shows each row as a card, in its arm's colour. */
  cards?: boolean
}

/** One thing that was said or done in a conversation. */
export interface Step {
  /** "user", "agent calls bash", "result". */
  title: string
  kind: 'prompt' | 'reply' | 'call' | 'result'
  text: string
}

export type ListItem = Text | { text: Text; under: Text[] }

/** `pageOnly` keeps a block out of Markdown, for detail that is too long without folds. */
export type Block = { pageOnly?: boolean } & (
  | {
      kind: 'section'
      id: string
      title: string
      /** "MOCK", "MIXED — …" or nothing. */ label: string
      blocks: Block[]
    }
  | { kind: 'heading'; text: string; level?: 1 | 2 | 3 }
  | { kind: 'text'; text: Text; title?: string }
  | { kind: 'fields'; fields: Record<string, string> }
  | { kind: 'quote'; text: Text }
  | { kind: 'list'; items: readonly ListItem[]; style?: 'numbered' | 'checkboxes' }
  | { kind: 'code'; text: string; title?: string; language?: string; firstLine?: number; marked?: number[] }
  | ({ kind: 'table'; title?: string } & Table)
  | { kind: 'transcript'; steps: Step[] }
  /** What the words of the block before it mean. */
  | { kind: 'terms'; terms: Record<string, string> }
  | { kind: 'chart'; title: string; chart: Chart }
  | { kind: 'fold'; title: string; blocks: Block[]; open?: boolean }
  | { kind: 'columns'; columns: Block[][] }
  /** The place of the section's trial grid. */
  | { kind: 'grid' }
)

/** A verdict or a caution. The page shows it even without JavaScript. */
export interface Statement {
  text: string
  tone: Tone | 'withheld' | 'caution'
  /** The id of the section that it is about. */
  section?: string
}

export interface Document {
  title: string
  /** Warnings that stay in view on the page, such as "PARTIAL". The opening says the same in full. */
  stamps: string[]
  /** Short facts under the page's title, such as the date. */
  facts?: string[]
  opening: Statement[]
  blocks: Block[]
}

/** Joins parts as `Array.join` does, and leaves out the empty ones. */
export function joined(parts: readonly (Text | undefined)[], separator: string): Span[] {
  return parts.filter(Boolean).flatMap((part = '', index) => rich`${index > 0 ? separator : ''}${part}`)
}

export const heading = (text: string, level?: 1 | 2 | 3): Block => ({ kind: 'heading', text, level })
export const paragraph = (text: Text, title?: string): Block => ({ kind: 'text', text, title })
export const list = (items: readonly ListItem[]): Block => ({ kind: 'list', items })
export const table = (header: string[], rows: Table['rows']): Block => ({ kind: 'table', header, rows })

export const terms = (meanings: Record<string, string>): Block => ({ kind: 'terms', terms: meanings })

/** A titled text, or nothing when there is none. */
export function textBlock(title: string, text: string | undefined): Block[] {
  return text ? [{ kind: 'text', title, text }] : []
}
