/** Gives a function that answers 1 the first time that it is told a key, 2 the second time, and so on. */
export function occurrenceCounter(): (key: string) => number {
  const seen = new Map<string, number>()
  return (key) => {
    const occurrence = (seen.get(key) ?? 0) + 1
    seen.set(key, occurrence)
    return occurrence
  }
}
