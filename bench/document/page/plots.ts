import { dot, line, plot, text, type PlotOptions } from '@observablehq/plot'
import type { Chart } from '../blocks.js'
import { element } from './dom.js'

type Of<Type extends Chart['type']> = Extract<Chart, { type: Type }>

const TONES = { good: 'var(--good)', bad: 'var(--bad)', neutral: 'var(--soft)' }
const COLOURS = 5
const colourOf = (index: number): string => `var(--arm-${index % COLOURS})`

/** Names stand outside the drawing, where they wrap: two long names often differ only at their ends. */
export function chartFigure(chart: Chart, title: string): HTMLElement {
  return element('figure', { role: 'img', 'aria-label': `${title}. ${inWords(chart)}` }, partsOf(chart))
}

function partsOf(chart: Chart): HTMLElement[] {
  if (chart.type === 'forest') return forest(chart)
  if (chart.type === 'bars') return bars(chart)
  return chart.type === 'scatter' ? scatter(chart) : curve(chart)
}

function inWords(chart: Chart): string {
  if (chart.type === 'forest') return chart.rows.map(({ label, summary }) => `${label}: ${summary}`).join('; ')
  if (chart.type === 'bars') return chart.bars.map((bar) => `${bar.group}, ${bar.series}: ${bar.text}`).join('; ')
  return chart.points
    .map(
      (point) =>
        `${'label' in point ? point.label : point.series}: ${chart.x} ${+point.x.toPrecision(3)}, ${chart.y} ${+point.y.toPrecision(3)}`,
    )
    .join('; ')
}

/** Drawn at its real width, and again when that changes, so that its text is as legible on a phone. */
function fitted(options: PlotOptions): HTMLElement {
  const holder = element('div')
  let drawnAt = 0
  new ResizeObserver(() => {
    const width = holder.clientWidth
    if (width > 0 && width !== drawnAt)
      requestAnimationFrame(() => holder.replaceChildren(plot({ width: (drawnAt = width), ...options })))
  }).observe(holder)
  holder.style.height = `${options.height}px`
  return holder
}

function legend(names: readonly string[]): HTMLElement {
  const entry = (name: string, index: number): HTMLElement =>
    element('span', {}, [
      element('span', { class: 'key', style: `background: ${colourOf(index)}` }, [String(index + 1)]),
      name,
    ])
  return element('div', { class: 'controls legend' }, names.map(entry))
}

function forest({ rows, axis, log }: Of<'forest'>): HTMLElement[] {
  const scaled = (value: number): number => (log ? Math.log(value) : value)
  const ends = rows.flatMap(({ estimate, low, high }) => [estimate, low ?? estimate, high ?? estimate])
  const reach = 1.05 * Math.max(0.1, ...ends.map((end) => Math.abs(scaled(end))).filter(Number.isFinite))
  const percentAt = (value: number): number => 50 + 50 * Math.max(-1, Math.min(1, scaled(value) / reach))
  const intervals = rows.map(({ label, summary, estimate, low, high, tone }) => {
    const [from, to] = [percentAt(low ?? estimate), percentAt(high ?? estimate)]
    return element('div', { style: `color: ${TONES[tone]}` }, [
      element('p', {}, [element('strong', {}, [label]), `\n${summary}`]),
      element('div', { class: 'track' }, [
        element('span', { class: 'interval', style: `left: ${from}%; width: ${to - from}%` }),
        element('span', { class: 'estimate', style: `left: ${percentAt(estimate)}%` }),
      ]),
    ])
  })
  const scale = fitted({
    height: 44,
    margin: 0,
    marginBottom: 42,
    x: {
      type: log ? 'log' : 'linear',
      domain: log ? [Math.exp(-reach), Math.exp(reach)] : [-reach, reach],
      ticks: log
        ? [-0.9, -0.45, 0, 0.45, 0.9].map((share) => Number(Math.exp(share * reach).toPrecision(reach < 0.5 ? 3 : 2)))
        : 5,
      tickFormat: (value: number) => (log ? `×${value}` : value > 0 ? `+${value}` : String(value).replace('-', '−')),
      label: axis,
      labelAnchor: 'center',
      labelArrow: false,
    },
  })
  return [...intervals, scale]
}

function scatter({ points, x, y }: Of<'scatter'>): HTMLElement[] {
  const most = Math.max(...points.map((point) => point.x)) || 1
  const drawing = fitted({
    height: 230,
    marginTop: 36,
    marginBottom: 44,
    x: { domain: [0, most * 1.2], label: x, ticks: 5, labelAnchor: 'center', labelArrow: false },
    y: { domain: [0, 100], label: y, ticks: 5, grid: true, labelArrow: false, insetBottom: 12 },
    color: { type: 'identity' },
    marks: [
      dot(points, { x: 'x', y: 'y', r: 9, fill: (_, index) => colourOf(index), stroke: 'var(--page)' }),
      text(points, { x: 'x', y: 'y', text: (_, index) => index + 1, fill: 'var(--page)', fontWeight: 700 }),
    ],
  })
  return [drawing, legend(points.map(({ label }) => label))]
}

function bars({ bars: data, most = Math.max(...data.map(({ value }) => value)) }: Of<'bars'>): HTMLElement[] {
  const groups = [...new Set(data.map(({ group }) => group))]
  return groups.flatMap((name, index) => [
    element('p', {}, [element('strong', {}, [name])]),
    ...data
      .filter(({ group }) => group === name)
      .map((bar) =>
        element('div', { class: 'bar' }, [
          element('span', { style: `width: ${(60 * bar.value) / (most || 1)}%; background: ${colourOf(index)}` }),
          `${bar.text} ${bar.series}`,
        ]),
      ),
  ])
}

function curve({ points, x, y }: Of<'line'>): HTMLElement[] {
  const names = [...new Set(points.map(({ series }) => series))]
  const drawing = fitted({
    height: 250,
    marginTop: 36,
    marginBottom: 44,
    x: { label: x, interval: 1, tickFormat: 'd', inset: 30, labelAnchor: 'center', labelArrow: false },
    y: { domain: [0, 1], label: y, ticks: 5, grid: true, labelArrow: false, insetBottom: 24 },
    color: { domain: names, range: names.map((_, index) => colourOf(index)) },
    marks: [line(points, { x: 'x', y: 'y', stroke: 'series' }), dot(points, { x: 'x', y: 'y', fill: 'series', r: 4 })],
  })
  return [drawing, legend(names)]
}
