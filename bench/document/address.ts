/** Names one trial. Without `arm` and `repeat`, it names the task. */
export interface TrialAddress {
  suite: string
  task: string
  arm?: string
  repeat?: number
}

/** The part of the page's address that opens a trial: "#suite=intent&task=paginate&arm=B&repeat=1". */
export function trialFragment({ suite, task, arm, repeat }: TrialAddress): string {
  const values = new URLSearchParams({ suite, task })
  if (arm !== undefined) values.set('arm', arm)
  if (repeat !== undefined) values.set('repeat', String(repeat))
  return `#${values.toString()}`
}
