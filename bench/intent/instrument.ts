export const intent = {
  name: 'intent',
  report: async () => (await import('./report/index.js')).report,
}
