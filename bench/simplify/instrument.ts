export const simplify = {
  name: 'simplify',
  report: async () => (await import('./report/index.js')).report,
}
