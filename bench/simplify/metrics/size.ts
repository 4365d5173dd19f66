import { promisify } from 'node:util'
import { gzip } from 'node:zlib'
import type { SourceFile } from '../source/snapshot.js'
import { metricOf, type Metric } from './metric.js'
import { builtInTools } from './producers.js'

const LF = 0x0a
const CR = 0x0d

export async function measureSize(files: readonly SourceFile[]): Promise<Metric[]> {
  const { intentbench, zlib } = builtInTools()
  const own = { producer: 'intentbench', version: intentbench }
  const total = (sizeOf: (bytes: Buffer) => number): number => files.reduce((sum, { bytes }) => sum + sizeOf(bytes), 0)
  const stream = Buffer.concat(files.flatMap(({ path, bytes }) => [Buffer.from(path), bytes].flatMap(withLength)))
  // With room for all its output, zlib needs no turn of the main thread, which is busy parsing.
  const options = { level: 9, chunkSize: stream.length + 1024 }
  const compressed = files.length === 0 ? 0 : (await promisify(gzip)(stream, options)).length
  return [
    metricOf('physical_lines', total(countLines), own),
    metricOf(
      'source_bytes',
      total(({ length }) => length),
      own,
    ),
    metricOf('compressed_source_bytes', compressed, { producer: 'zlib', version: zlib }),
  ]
}

/** A line ends with LF, CRLF, CR or the file. */
function countLines(bytes: Buffer): number {
  let lines = 0
  for (let index = 0; index < bytes.length; index++) {
    const byte = bytes[index]
    if (byte === LF || (byte === CR && bytes[index + 1] !== LF) || index === bytes.length - 1) lines++
  }
  return lines
}

function withLength(bytes: Buffer): Buffer[] {
  const length = Buffer.alloc(8)
  length.writeBigUInt64BE(BigInt(bytes.length))
  return [length, bytes]
}
