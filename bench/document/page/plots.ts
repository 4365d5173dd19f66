import { barX, dot, frame, line, link, plot, ruleX, text, type PlotOptions } from '@observablehq/plot'
import type { Chart, ForestRow } from '../blocks.js'
import { element } from './dom.js'

type Of<Type extends Chart['type']> = Extract<Chart, { type: Type }>

const TONES = { good: 'var(--good)', bad: 'var(--bad)', neutral: 'var(--soft)' }
const SERIES = ['var(--accent)', 'var(--warn)', 'var(--good)', 'var(--bad)', 'var(--soft)']
const HALO = { stroke: 'var(--page)', strokeWidth: 4, paintOrder: 'stroke' }

/** Drawn at its real width, and again when that changes, so that its text is as legible on a phone. */
export function chartFigure(chart: Chart, title: string): HTMLElement {
  const figure = element('figure', { role: 'img', 'aria-label': `${title}. ${inWords(chart)}` })
  const draw = (width: number): void => figure.replaceChildren(plot({ width, ...optionsFor(chart) }))
  let drawnAt = 520
  draw(drawnAt)
  new ResizeObserver(() => {
    const width = figure.clientWidth
    if (width > 0 && width !== drawnAt) requestAnimationFrame(() => draw((drawnAt = width)))
  }).observe(figure)
  return figure
}

function optionsFor(chart: Chart): PlotOptions {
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

/** Labels stand above their intervals, not beside them, which leaves the whole width to the scale. */
function forest({ rows, axis, log }: Of<'forest'>): PlotOptions {
  const ends = rows.flatMap(({ estimate, low, high }) => [estimate, low ?? estimate, high ?? estimate])
  const reach = 1.05 * Math.max(0.1, ...ends.map((end) => Math.abs(log ? Math.log(end) : end)))
  const y = (_: ForestRow, index: number): number => index
  const colour = ({ tone }: ForestRow): string => TONES[tone]
  const caption = { y, frameAnchor: 'left', textAnchor: 'start', ...HALO } as const
  return {
    height: rows.length * 58 + 62,
    marginTop: 18,
    marginLeft: 4,
    marginRight: 12,
    marginBottom: 44,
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
    y: { type: 'band', axis: null },
    color: { type: 'identity' },
    marks: [
      ruleX([log ? 1 : 0], { stroke: 'var(--soft)', strokeDasharray: '3 3' }),
      text(rows, { ...caption, text: 'label', dy: -30, fill: 'var(--ink)', fontWeight: 600 }),
      text(rows, { ...caption, text: 'summary', dy: -15, fill: colour }),
      link(rows, { x1: 'low', x2: 'high', y1: y, y2: y, stroke: colour, strokeWidth: 3, strokeLinecap: 'round' }),
      dot(rows, { x: 'estimate', y, r: 5, fill: colour }),
    ],
  }
}

function scatter({ points, x, y }: Of<'scatter'>): PlotOptions {
  const most = Math.max(...points.map((point) => point.x)) || 1
  const colours = points.map((_, index) => SERIES[index % SERIES.length])
  // Arms that lie close together would otherwise print their names over each other.
  const names = points.map((point, index) =>
    text([point], { x: 'x', y: 'y', text: 'label', dy: [-14, 16, -28, 30][index % 4], fill: colours[index], ...HALO }),
  )
  return {
    height: 250,
    marginTop: 36,
    marginBottom: 44,
    x: { domain: [0, most * 1.2], label: x, ticks: 5, labelAnchor: 'center', labelArrow: false },
    y: { domain: [0, 100], label: y, ticks: 5, grid: true, labelArrow: false, insetBottom: 22 },
    color: { type: 'identity' },
    marks: [dot(points, { x: 'x', y: 'y', r: 6, fill: colours, fillOpacity: 0.8 }), ...names],
  }
}

function bars({ bars: data, axis, most }: Of<'bars'>): PlotOptions {
  const groups = [...new Set(data.map(({ group }) => group))]
  const series = [...new Set(data.map((bar) => bar.series))]
  return {
    height: data.length * 26 + 70,
    marginLeft: 100,
    marginRight: 110,
    marginBottom: 44,
    x: {
      domain: [0, most ?? Math.max(...data.map(({ value }) => value))],
      label: axis,
      ticks: 4,
      labelAnchor: 'center',
      labelArrow: false,
    },
    y: { axis: null, domain: series },
    fy: { domain: groups, label: null, axis: 'left' },
    color: { domain: series, range: SERIES },
    marks: [
      barX(data, { x: 'value', y: 'series', fy: 'group', fill: 'series' }),
      text(data, {
        x: 'value',
        y: 'series',
        fy: 'group',
        text: (bar: (typeof data)[number]) => `${bar.text} ${bar.series}`,
        dx: 5,
        textAnchor: 'start',
      }),
      frame({ anchor: 'left', stroke: 'var(--line)' }),
    ],
  }
}

function curve({ points, x, y }: Of<'line'>): PlotOptions {
  const lasts = [...new Map(points.map((point) => [point.series, point])).values()]
  return {
    height: 250,
    marginTop: 36,
    marginBottom: 44,
    x: { label: x, interval: 1, tickFormat: 'd', inset: 30, labelAnchor: 'center', labelArrow: false },
    y: { domain: [0, 1], label: y, ticks: 5, grid: true, labelArrow: false, insetBottom: 24 },
    color: { range: SERIES },
    marks: [
      line(points, { x: 'x', y: 'y', stroke: 'series' }),
      dot(points, { x: 'x', y: 'y', fill: 'series', r: 4 }),
      text(lasts, {
        x: 'x',
        y: 'y',
        text: (point: (typeof points)[number]) => point.series.slice(0, 24),
        dy: 16,
        textAnchor: 'end',
      }),
    ],
  }
}
