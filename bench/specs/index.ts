// Only formats, so that a report can read them without loading an engine.
export { gapTypes, specsDetailSchema, type Gap, type GapReport } from './learn/formats.js'
