export const report = { key: 'tier', html: () => import('./page.js') }
