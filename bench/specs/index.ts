export { seedChecks, specChecks } from './generated.js'
export { gapTypes, specsDetailSchema, type Gap, type GapReport } from './learn/formats.js'
export { engineArms, scoreSpec, specsOptionsSchema, specTasks } from './suite.js'
export { randomSpec, specArbitrary } from './synthesis/random.js'
