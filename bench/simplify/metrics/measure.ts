import { setImmediate } from 'node:timers/promises'
import { describeSample, sum } from '../../stats/index.js'
import { listSome } from '../../text/index.js'
import { isSource } from '../source/scope.js'
import type { SourceFile } from '../source/snapshot.js'
import type { Analyze, FileAnalysis } from './analysis.js'
import type { MeasuredFunction } from './complexity.js'
import { findDuplication, type Duplication } from './duplication.js'
import { metricOf, type Metric, type Producer, type Reading } from './metric.js'
import { builtInTools } from './producers.js'
import { measureSize } from './size.js'

const CLONE_MARKER = /jscpd:\s?ignore/i
const COMPLEXITY_MARKER = /(?:#|\/\/|\/\*)[ #*]{0,8}lizard forgive/i

type Unavailable = Exclude<Reading, number>

export interface Measurement {
  metrics: Metric[]
  /** The most complex first. Empty when complexity is unavailable. */
  functions: MeasuredFunction[]
  duplication: Duplication | Unavailable
}

export async function measure(
  product: readonly SourceFile[],
  analyze: Analyze,
  signal?: AbortSignal,
): Promise<Measurement> {
  const source = product.filter(({ path }) => isSource(path))
  const [clones, size, analyses] = await Promise.all([
    findDuplication(source, signal),
    measureSize(product),
    // Parsing holds the thread, so it waits for jscpd to start, and they run side by side.
    setImmediate().then(() => analyze(source)),
  ])
  const unreadable = syntaxErrors(analyses)
  const noComplexity = unreadable ?? suppressed(source, COMPLEXITY_MARKER)
  const duplication = unreadable ?? suppressed(source, CLONE_MARKER) ?? clones
  const functions = noComplexity ? [] : analyses.flatMap((analysis) => analysis.functions)
  return {
    metrics: [
      ...wordMetrics(analyses),
      ...size,
      ...complexityMetrics(functions, noComplexity),
      ...duplicationMetrics(duplication),
    ],
    functions: functions.toSorted((a, b) => b.complexity - a.complexity),
    duplication,
  }
}

function syntaxErrors(analyses: readonly FileAnalysis[]): Unavailable | undefined {
  const places = analyses.flatMap(({ path, syntaxError }) => (syntaxError ? [`${path}:${syntaxError}`] : []))
  return because('a syntax error at', places)
}

function suppressed(files: readonly SourceFile[], marker: RegExp): Unavailable | undefined {
  const paths = files.filter(({ bytes }) => marker.test(bytes.toString('latin1'))).map(({ path }) => path)
  return because('a suppression marker in', paths)
}

function because(cause: string, places: string[]): Unavailable | undefined {
  return places.length > 0 ? { unavailable: `${cause} ${listSome(places, 3)}` } : undefined
}

function parserProducer(): Producer {
  const tools = builtInTools()
  return { producer: 'intentbench, tree-sitter', version: `${tools.intentbench}, ${tools['tree-sitter']}` }
}

function wordMetrics(analyses: readonly FileAnalysis[]): Metric[] {
  return [
    metricOf('code_tokens', sum(analyses.map(({ codeTokens }) => codeTokens)), parserProducer()),
    metricOf('comment_words', sum(analyses.map(({ commentWords }) => commentWords)), parserProducer()),
  ]
}

function complexityMetrics(functions: readonly MeasuredFunction[], problem: Unavailable | undefined): Metric[] {
  const producer = parserProducer()
  const values = functions.map(({ complexity }) => complexity)
  const sample = describeSample(values)
  return [
    metricOf('complexity.count', problem ?? values.length, producer),
    metricOf('complexity.total', problem ?? sum(values), producer),
    ...(['min', 'max', 'median', 'p95'] as const).map((name) =>
      metricOf(`complexity.${name}`, problem ?? sample?.[name] ?? { unavailable: 'no functions' }, producer),
    ),
  ]
}

function duplicationMetrics(found: Duplication | Unavailable): Metric[] {
  const producer = { producer: 'jscpd', version: builtInTools().jscpd }
  const read = (figure: (duplication: Duplication) => number): Reading =>
    'unavailable' in found ? found : figure(found)
  const clones = read((all) => all.clones.length)
  const tokens = read((all) => all.duplicatedTokens)
  const ratio = read((all) => (all.duplicatedTokens === 0 ? 0 : all.duplicatedTokens / all.tokens))
  return [
    metricOf('duplication.clones', clones, producer),
    metricOf('duplication.tokens', tokens, producer),
    metricOf('duplication.ratio', ratio, producer),
  ]
}
