import { Fault } from '../../files/index.js'

/** A call was refused by us, not by the provider: the budget is spent, or the user pressed Ctrl-C. */
export class CallsStopped extends Fault {
  constructor(reason: string) {
    super('quota', reason)
  }
}
