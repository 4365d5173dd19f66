/** `--quick` runs every benchmark on a fiftieth of its input, to show that it still works. It prints no figure. */
export const isQuick: boolean = process.argv.includes('--quick')

export function sized(full: number): number {
  return isQuick ? Math.ceil(full / 50) : full
}
