export const specs = {
  name: 'specs',
  report: async () => (await import('./report/index.js')).report,
}
