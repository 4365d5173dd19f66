// Takes the place of the coverage runtime, so that each outcome says which probes its call passed.
/* global observe:writable */
const hits = new Set()
globalThis[Symbol.for('intentbench.probes')] = (file) => (probe) => void hits.add(`${file}:${probe}`)

const observeAlone = observe
observe = async (find, input) => {
  hits.clear()
  return { ...(await observeAlone(find, input)), hits: [...hits] }
}
