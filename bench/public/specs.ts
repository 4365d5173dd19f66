// `intentbench/specs`: what generated tests import, and random specs for properties of your own.
export { seedChecks, specChecks } from '../specs/generated.js'
export { randomSpec, specArbitrary } from '../specs/synthesis/random.js'
