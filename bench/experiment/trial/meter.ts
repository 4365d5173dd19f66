import { addSpending, type Spending } from '../../model/index.js'

const NOTHING: Spending = { tokens: 0, costUsd: 0 }

/** Spent on the trial, but not by the arm. */
export const OVERHEAD: ReadonlySet<string> = new Set(['judge', 'user', 'waste'])

/** What one trial used, by purpose. */
export class TrialBill {
  readonly #byPurpose = new Map<string, Spending>()
  #byArm: Spending | undefined
  /** Once the arm is done, further calls are the scorer's. */
  armRunning = false
  unsaved: Spending | undefined

  add(purpose: string, spending: Spending): void {
    this.#byPurpose.set(purpose, addSpending(this.of(purpose), spending))
    if (this.armRunning && !OVERHEAD.has(purpose)) this.#byArm = addSpending(this.#byArm ?? NOTHING, spending)
  }

  /** Adds what a second attempt at the trial would have to spend again. */
  addUnsaved(purpose: string, spending: Spending): void {
    this.add(purpose, spending)
    this.unsaved = addSpending(this.unsaved ?? NOTHING, spending)
  }

  of(purpose: string): Spending {
    return this.#byPurpose.get(purpose) ?? NOTHING
  }

  /** Undefined when the arm used no model that we know of. */
  get byArm(): Spending | undefined {
    return this.#byArm
  }

  get bill(): Spending | undefined {
    return this.#byPurpose.size > 0 ? [...this.#byPurpose.values()].reduce(addSpending) : undefined
  }
}
