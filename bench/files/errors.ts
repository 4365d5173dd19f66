/** Bad usage or input (exit 2). The message names the file, the place and the cure. */
export class InputError extends Error {
  override readonly name: string = 'InputError'
}

/** Results could not be stored (exit 4). */
export class StorageError extends Error {
  override readonly name: string = 'StorageError'
}

export const faultKinds = [
  'provider',
  'stalled',
  'spawn',
  'scorer',
  'task',
  'replay',
  'auth',
  'quota',
  'disk',
  'budget',
  'treatment',
] as const
export type FaultKind = (typeof faultKinds)[number]

/** A fault from outside the arm. A trial that meets one is `errored`: missing data, never a miss. */
export class Fault extends Error {
  override readonly name: string = 'Fault'
  readonly kind: FaultKind

  constructor(kind: FaultKind, message: string, options?: ErrorOptions) {
    super(message, options)
    this.kind = kind
  }

  /** Every later trial would meet this fault too, so the run stops. */
  get stopsRun(): boolean {
    return this.kind === 'auth' || this.kind === 'quota' || this.kind === 'treatment'
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

/** The `code` of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined
}
