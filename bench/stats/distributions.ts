import { createRequire } from 'node:module'

/** The part of cephes that is used here. Its own declarations do not resolve from an ES module. */
interface Cephes {
  stdtr: (df: number, t: number) => number
  stdtri: (df: number, probability: number) => number
  ndtr: (z: number) => number
  ndtri: (probability: number) => number
}

let loaded: Cephes | undefined

// The CommonJS build compiles synchronously, so it can wait until a figure needs it.
function cephes(): Cephes {
  const library: Cephes = loaded ?? createRequire(import.meta.url)('cephes')
  loaded = library
  return library
}

// Each is found by a slow search, and comparisons ask for the same few again and again.
const tQuantiles = new Map<number, Map<number, number>>()

/** The value that Student's t with `df` degrees of freedom stays under with this probability. */
export function tQuantile(probability: number, df: number): number {
  const byDf = tQuantiles.get(probability) ?? new Map<number, number>()
  const quantile = byDf.get(df) ?? cephes().stdtri(df, probability)
  tQuantiles.set(probability, byDf.set(df, quantile))
  return quantile
}

export function tTwoSidedP(t: number, df: number): number {
  return Math.min(1, 2 * cephes().stdtr(df, -Math.abs(t)))
}

// Further out, the library reports an underflow where the answer is 0 or 1 to every digit.
const FURTHEST_Z = 30

export function normalCdf(z: number): number {
  return Math.abs(z) > FURTHEST_Z ? Number(z > 0) : cephes().ndtr(z)
}

export function normalQuantile(probability: number): number {
  return cephes().ndtri(probability)
}

/** By the Wilson–Hilferty approximation, which is ample for planning. The library's own fails for large `df`. */
export function chiSquareQuantile(probability: number, df: number): number {
  const variance = 2 / (9 * df)
  return df * Math.max(0, 1 - variance + normalQuantile(probability) * Math.sqrt(variance)) ** 3
}
