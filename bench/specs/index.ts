export { seedChecks, specChecks } from './generated.js'
export { engineArms, scoreSpec, specsOptionsSchema, specTasks } from './suite.js'
export { randomSpec, specArbitrary } from './synthesis/random.js'
