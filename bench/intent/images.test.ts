import { spawnSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { chmodSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest'
import { planConflicts } from '../experiment/plan/plan-changes.js'
import { loadTasks, validateTask } from '../tasks/index.js'
import { runCli } from '../testing/cli.js'
import { FIX, sumBench, sumFixture, testRig, type TaskChanges } from '../testing/intent-bench.js'
import { scratchFolder } from '../testing/scratch.js'
import { imagesWork, importTinyImage } from '../testing/tiny-image.js'
import * as images from '../workspace/image/image.js'
import { makeScratch } from '../workspace/index.js'

describe.runIf(imagesWork)('images', () => {
  const name = `localhost/intentbench-test:${randomUUID()}`
  const files = {
    'project/src/sum.js': sumFixture['src/sum.js'],
    'project/.git/later': 'the fix',
    'etc/motd': 'hello\n',
  }
  const label = `LABEL=intentbench-test=${randomUUID()}`
  const cache = makeScratch('cache')

  beforeAll(() => {
    vi.stubEnv('XDG_CACHE_HOME', cache)
    importTinyImage(name, files, ['WORKDIR=/project', 'ENV=WHO=image', label])
  })

  afterAll(() => {
    vi.unstubAllEnvs()
    spawnSync('podman', ['image', 'prune', '--all', '--force', '--filter', label.replace('LABEL', 'label')])
  })

  const bench = (task: TaskChanges, more = {}) => sumBench({ fixture: undefined, image: name, ...task }, more)

  async function trial(task: TaskChanges, command: string) {
    return (await testRig({ tasks: bench(task), arms: { own: { command } } })).run('sum', 'own')
  }

  async function builtIn(task: TaskChanges, steps: (string | object)[]) {
    const script = ({ messages }) => {
      const step = steps[messages.filter(({ role }) => role === 'assistant').length] ?? { name: 'done', arguments: {} }
      return { toolCalls: [typeof step === 'string' ? { name: 'run_command', arguments: { command: step } } : step] }
    }
    return (await testRig({ tasks: bench(task), judge: false, arms: { own: {} } }, { script })).run('sum', 'own')
  }

  test("an agent starts in the image's working folder, with its variables and without its history", async () => {
    const record = await trial({}, `[ "$PWD $WHO $(id -u)" = '/project image 0' ] && [ ! -e .git/later ] && ${FIX}`)
    expect(record).toMatchObject({ status: 'passed', detail: { changed: ['src/sum.js'] } })
  })

  test("what an agent changes outside lasts for its own commands, and not for the checks'", async () => {
    const checks = [`grep -q hello /etc/motd && grep -q 'a + b' src/sum.js`]
    const record = await builtIn({ oracle: { checks } }, ['echo bye > /etc/motd', `grep bye /etc/motd && ${FIX}`])
    expect(record).toMatchObject({ status: 'passed' })
  })

  test("the built-in agent's tools take paths as the image has them", async () => {
    const write = { name: 'write_file', arguments: { path: '/project/src/sum.js', content: 'a + b' } }
    expect((await builtIn({}, [write])).status).toBe('passed')
  })

  test('with keep_changes the checks see it, and the next trial does not', async () => {
    const task = { image: { name, keep_changes: true }, oracle: { checks: ['grep -q bye /etc/motd'] } }
    expect((await trial(task, 'echo bye > /etc/motd')).status).toBe('passed')
    expect((await trial(task, 'true')).status).toBe('failed')
  })

  test('an agent that wrecks its image has failed, and gets no retry', async () => {
    const record = await builtIn({ image: { name, keep_changes: true } }, ['rm /bin/sh', FIX])
    expect(record.status).toBe('failed')
  })

  test("a link that an agent leaves cannot uncover the answers for the checks' code", async () => {
    const oracle = { checks: ['cat {BENCH}/solutions/* | grep -c SECRET'] }
    const tasks = bench({ image: { name, keep_changes: true }, oracle })
    const command = `mkdir -p "${tasks}" /elsewhere && ln -s /elsewhere "${tasks}/solutions"`
    const rig = await testRig({ tasks, arms: { own: { command } } })
    expect(rig.attachment(await rig.run('sum', 'own'), 'checks.txt')).toMatch(/\n0\n$/)
  })

  test('a fixture lies over the image, and what setup adds to the image stays', async () => {
    const oracle = {
      setup: ['echo set > /etc/up'],
      checks: [`[ -e /etc/up -a -e README.md ] && grep 'a + b' src/sum.js`],
    }
    const [task] = loadTasks(sumBench({ image: name, oracle }))
    expect(await validateTask(task)).toMatchObject({ valid: true, problems: [] })
  })

  test('a service runs in the image', async () => {
    const services = ['httpd -f -p 8080 -h /etc']
    const get = 'wget -Y off -qO- 127.0.0.1:8080/motd | grep hello'
    const record = await trial(
      { services, oracle: { checks: [`${get} && grep 'a + b' src/sum.js`] } },
      `${get} && ${FIX}`,
    )
    expect(record.reason ?? record.status).toBe('passed')
  })

  describe('a Dockerfile', () => {
    // One build serves both tests.
    const built = {
      Dockerfile: `FROM ${name}
COPY . /context
RUN grep -rl SECRE[T]- /context > /leaks; mkdir -m 700 keys && touch -t 200101010000 old && chmod 666 old /etc/motd\n`,
      'solutions/solve.sh': '#!/bin/sh\ncp /solution/sum.js src/',
      'solutions/sum.js': 'a + b',
    }
    const oracle = {
      reference: 'solutions/solve.sh',
      checks: ['[ -e /leaks -a ! -s /leaks ] && sh {BENCH}/checks/adds.sh'],
    }

    test('is built without the answers, and its solution can be a script', async () => {
      const [task] = loadTasks(bench({ image: 'Dockerfile', oracle }, built))
      expect(await validateTask(task)).toMatchObject({ valid: true, problems: [] })
    })

    test("gives files that keep the image's modes and times", async () => {
      const command = `echo $(stat -c %a keys old /etc/motd) $(date -r old +%Y) > src/seen`
      const rig = await testRig({ tasks: bench({ image: 'Dockerfile', oracle }, built), arms: { own: { command } } })
      expect(rig.attachment(await rig.run('sum', 'own'), 'diff.patch')).toContain('+700 666 666 2001')
    })
  })

  test('a dry run pulls and builds nothing', async () => {
    const bin = scratchFolder({ podman: '#!/bin/sh\necho "$1" >> "$0.log"; exit 1\n' })
    chmodSync(join(bin, 'podman'), 0o755)
    const tasks = bench({ image: 'Dockerfile' }, { Dockerfile: 'FROM absent.invalid/base' })
    const env = { PATH: `${bin}:${process.env.PATH}` }
    const args = ['run', '--tasks', tasks, '--arm', 'a:agent=nothing', '--dry-run']
    expect((await runCli(args, { cwd: scratchFolder(), env })).exitCode).toBe(0)
    expect(readFileSync(join(bin, 'podman.log'), 'utf8')).toBe('image\n')
  })

  describe('an image that changed under its name', () => {
    const later = `${name}-later`
    beforeAll(() => importTinyImage(later, { ...files, 'etc/new': '' }, ['WORKDIR=/project', label]))
    afterEach(() => void vi.restoreAllMocks())

    /** A process asks for a name's image only once, so the name is led to the later image here. */
    function moveName() {
      const { identifyImage } = images
      vi.spyOn(images, 'identifyImage').mockImplementation((_, mayPull) => identifyImage({ name: later }, mayPull))
    }
    const suiteOf = async (tasks) => (await testRig({ tasks, arms: { a: { agent: 'nothing' } } })).suite

    test('is another task, whose trials are not resumed', async () => {
      const tasks = bench({})
      const before = (await suiteOf(tasks)).plan()
      expect(planConflicts(before, (await suiteOf(tasks)).plan())).toEqual([])
      moveName()
      expect(planConflicts(before, (await suiteOf(tasks)).plan())).toEqual([expect.stringContaining('changed')])
    })

    test('is proved again', async () => {
      const [tasks, project] = [bench({}), scratchFolder()]
      vi.spyOn(process, 'cwd').mockReturnValue(project)
      const said = vi.spyOn(process.stderr, 'write').mockReturnValue(true)
      const proves = async () => {
        said.mockClear()
        await (await suiteOf(tasks)).beforeTrials(['sum'], new AbortController().signal)
        return said.mock.calls.join().includes('Proving 1 task')
      }
      expect([await proves(), await proves()]).toEqual([true, false])
      moveName()
      expect(await proves()).toBe(true)
    })
  })

  test('an image that is not there is an error that says so', async () => {
    const record = await trial({ image: `${name}-absent` }, FIX)
    expect(record).toMatchObject({ status: 'errored', reason: expect.stringContaining('podman has no image') })
  })
})
