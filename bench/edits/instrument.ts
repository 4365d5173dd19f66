export const edits = {
  name: 'edits',
  report: async () => (await import('./report/index.js')).report,
}
