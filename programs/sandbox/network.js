// Holds a private network open. It listens where the harness asks, and hands each listener over: no traffic passes here.
// It also answers every name look-up with "no such name", and reports the name.
import { createSocket } from 'node:dgram'
import { createServer } from 'node:net'

const HEADER_BYTES = 12
const NO_SUCH_NAME = 0x8183

process.on('disconnect', () => process.exit())

process.on('message', ({ host, port }) => {
  const server = createServer()
  server.on('error', (error) => process.send({ error: error.message }))
  server.listen({ host, port }, () =>
    process.send({ pid: process.pid, port: server.address().port }, server, () => server.close()),
  )
})

const resolver = createSocket('udp4')
resolver.on('message', (query, sender) => {
  const labels = []
  let at = HEADER_BYTES
  for (; query[at] > 0; at += query[at] + 1) labels.push(query.toString('latin1', at + 1, at + 1 + query[at]))
  if (labels.length === 0 || sender.port === 0) return
  const reply = Buffer.from(query.subarray(0, at + 5)).fill(0, 6, HEADER_BYTES)
  reply.writeUInt16BE(NO_SUCH_NAME, 2)
  process.send({ lookedUp: labels.join('.') }, () => resolver.send(reply, sender.port, sender.address))
})
// Without the right to use a low port, look-ups still fail. They are only not reported.
resolver.on('error', () => {})
resolver.bind(53, '127.77.255.53')
