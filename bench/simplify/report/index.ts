export const report = { key: 'deltas', html: () => import('./page.js') }
