// All that the reader has chosen is in the address, so a link or a reload shows the same.
// "#suite=intent&task=paginate&arm=B&repeat=1" is the open trial, and "find.intent=cart&show.intent=failed" filters a suite.

const TRIAL_KEYS = ['suite', 'task', 'arm', 'repeat', 'copy']
/** Marks a history entry that opening a trial added. */
const OPENED = 'opened'

const listeners: (() => void)[] = []

export function view(): URLSearchParams {
  return new URLSearchParams(location.hash.includes('=') ? location.hash.slice(1) : '')
}

/** Calls `draw` now, and whenever the address changes. */
export function onView(draw: () => void): void {
  listeners.push(draw)
  draw()
}

/** Changes the address without a step for Back. An empty value removes its key. */
export function changeView(changes: Record<string, string>): void {
  history.replaceState(history.state, '', fragmentWith(changes))
  redraw()
}

export function closeTrial(): void {
  if (history.state === OPENED) history.back()
  else changeView(noTrial())
}

/** A link within the page keeps the filters. */
export function followLinks(): void {
  addEventListener('popstate', redraw)
  document.addEventListener('click', (event) => {
    const target = event.target instanceof Element && event.target.closest('a')?.getAttribute('href')?.slice(1)
    if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return
    event.preventDefault()
    if (!target.includes('=')) return document.getElementById(target)?.scrollIntoView()
    history.pushState(OPENED, '', fragmentWith({ ...noTrial(), ...Object.fromEntries(new URLSearchParams(target)) }))
    redraw()
  })
}

function noTrial(): Record<string, string> {
  return Object.fromEntries(TRIAL_KEYS.map((key) => [key, '']))
}

function fragmentWith(changes: Record<string, string>): string {
  const entries = Object.entries({ ...Object.fromEntries(view()), ...changes })
  return `#${new URLSearchParams(entries.filter(([, value]) => value !== ''))}`
}

function redraw(): void {
  for (const draw of listeners) draw()
}
