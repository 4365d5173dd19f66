import { once } from 'node:events'
import { createServer } from 'node:http'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { FIX, sumBench, testRig } from '../testing/intent-bench.js'
import { whyNoSandbox } from '../workspace/index.js'
import { intentNotes } from './report/notes.js'

async function server() {
  const listening = createServer((_, response) => response.end()).listen(0, '127.0.0.1')
  onTestFinished(() => void listening.close())
  await once(listening, 'listening')
  return `127.0.0.1:${listening.address().port}`
}

const viaProxy = (host: string) => `curl -sf --noproxy '' ${host}`

async function trial(command: string, options = {}, tasks = sumBench()) {
  return (await testRig({ tasks, arms: { own: { command } }, ...options })).run('sum', 'own')
}

describe.runIf((await whyNoSandbox()) === undefined)('hosts', () => {
  test.each([
    ['through the proxy', (host) => `${viaProxy(host)}; true`],
    ['directly', (host) => `node -e "net.connect(${host.split(':')[1]}, '127.0.0.1', () => process.exit())" && ${FIX}`],
  ])('an agent whose model is refused %s is errored, with the flag as its cure', async (_, commandFor) => {
    const host = await server()
    const record = await trial(commandFor(host))
    expect(record.status).toBe('errored')
    expect(JSON.stringify(record)).toContain(`--allow-host ${host}`)
  })

  test('an agent that reached its model and was refused the fix has failed, and the report says where it went', async () => {
    const [model, fix] = [await server(), await server()]
    const record = await trial(`${viaProxy(model)}; ${viaProxy(fix)} && ${FIX}; true`, { allowHost: [model] })
    expect(record).toMatchObject({ status: 'failed', detail: { refusedHosts: [fix] } })
    expect(intentNotes([record])).toContain(`The sandbox refused hosts in 1 trial of own: ${fix}.`)
  })

  test("a command reaches the user's endpoint unasked, and any host once all is open", async () => {
    const [model, other] = [await server(), await server()]
    vi.stubEnv('OPENAI_BASE_URL', `http://${model}/v1`)
    onTestFinished(() => void vi.unstubAllEnvs())
    expect((await trial(`curl -sf ${model} && ${FIX}`)).status).toBe('passed')
    expect((await trial(`curl -sf ${other} && ${FIX}`, { allowHost: ['*'] })).status).toBe('passed')
  })
})
