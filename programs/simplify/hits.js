// Takes the place of the coverage runtime, so that each outcome says which probes its call passed.
/* global observe:writable */
const hits = new Set()
const loading = new Set()
let sink = loading
globalThis[Symbol.for('intentbench.probes')] = (file) => (probe) => void sink.add(`${file}:${probe}`)

const observeAlone = observe
observe = async (find, input) => {
  hits.clear()
  sink = hits
  try {
    return input ? { ...(await observeAlone(find, input)), hits: [...hits] } : { hits: [...loading] }
  } finally {
    sink = loading
  }
}
