export const report = { key: 'request', html: () => import('./page.js') }
