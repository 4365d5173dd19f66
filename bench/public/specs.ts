// `intentbench/specs`: what generated tests import, and random specs for properties of your own.
export { randomSpec, seedChecks, specArbitrary, specChecks } from '../specs/index.js'
