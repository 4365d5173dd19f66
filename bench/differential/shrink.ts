interface Shrinker<Input, Lead> {
  /** Inputs to try in place of the lead's, the most promising first. */
  smallerThan: (lead: Lead) => Input[]
  /** The leads among these inputs. Starting a process is slow, so it gets a whole round at once. */
  test: (inputs: Input[]) => Promise<Lead[]>
  isAlike: (a: Lead, b: Lead) => boolean
}

const ROUNDS = 20

/** Replaces each lead with a smaller one, until there is none. */
export async function shrink<Input, Lead extends { input: Input }>(
  leads: readonly Lead[],
  { smallerThan, test, isAlike }: Shrinker<Input, Lead>,
): Promise<Lead[]> {
  const settled: Lead[] = []
  let moving = leads
  for (let round = 0; round < ROUNDS && moving.length > 0; round++) {
    const smaller = moving.map(smallerThan)
    const failing = await test(smaller.flat())
    moving = moving.flatMap((lead, index) => {
      const next = failing.find((found) => smaller[index]?.includes(found.input) && isAlike(found, lead))
      if (!next) settled.push(lead)
      return next ?? []
    })
  }
  return [...settled, ...moving]
}
