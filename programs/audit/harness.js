// How the differential runner calls code for an audit. It follows the text of shared.mjs.
/* global plain, bind */
/* oxlint-disable no-underscore-dangle, no-unused-vars -- the runner uses these names */
globalThis.__bind = bind

async function observe(call, args) {
  try {
    return { value: JSON.parse(plain(await call(...args))) }
  } catch (error) {
    if (error?.name === 'ReferenceError' || error?.syscall) throw error
    return { threw: String(error?.name ?? 'an error').slice(0, 80) }
  }
}
