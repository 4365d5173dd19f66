const TICK_MS = 50

let lastTick: number | undefined
let total = 0

function lateness(): number {
  return lastTick === undefined ? 0 : Math.max(0, performance.now() - lastTick - 2 * TICK_MS)
}

/** How long synchronous work has held this thread, in all. Trials share the thread, so one's stall is every trial's. */
export function stalledMs(): number {
  if (lastTick === undefined) {
    lastTick = performance.now()
    setInterval(() => {
      total += lateness()
      lastTick = performance.now()
    }, TICK_MS).unref()
  }
  return total + lateness()
}
