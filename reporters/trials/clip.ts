const LONGEST_TEXT = 30_000

/** Cuts a long text, and says so. */
export function clip(text: string, wholeAt = 'results.raw.json', most = LONGEST_TEXT): string {
  return text.length > most ? `${text.slice(0, most)}\n… ${text.length - most} more characters are in ${wholeAt}` : text
}
