export const audit = {
  name: 'audit',
  report: async () => (await import('./report/index.js')).report,
}
