import { appendFileSync, existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { armOf } from '../../testing/records.js'
import { scratchFolder } from '../../testing/scratch.js'
import { summarize } from '../analysis/summary.js'
import { planSchema } from '../plan/plan.js'
import { findAttachment, gatherAttachments } from './attachments.js'
import { moveAside, reopen, requireFinished } from './folder.js'
import { Journal, readJournal } from './journal.js'
import { lockFolder } from './lock.js'
import { mergeSources } from './merge.js'
import { readRuns } from './read-runs.js'

const planOf = (more = {}) =>
  planSchema.parse({ suite: 'suite', tasks: [{ id: 't0' }, { id: 't1' }], arms: [{ name: 'A' }], repeats: 1, ...more })

function journalled(records, folder = scratchFolder()) {
  const journal = new Journal(folder)
  journal.append({ plans: [planOf()] })
  for (const record of records) journal.append({ record })
  journal.close()
  return folder
}

describe('the journal', () => {
  test('survives a cut at any byte, and takes more records afterwards', () => {
    const [first, second] = armOf('A', ['P', 'F'], { reason: 'naïve ✓' })
    const folder = journalled([first, second])
    const path = join(folder, 'journal.jsonl')
    const whole = readFileSync(path)
    for (let cut = whole.lastIndexOf('\n', -2) + 1; cut < whole.length; cut++) {
      writeFileSync(path, whole.subarray(0, cut))
      const kept = cut === whole.length - 1 ? [first, second] : [first]
      expect(readJournal(folder).records).toEqual(kept)
      reopen(folder, readJournal(folder))
      journalled([second], folder)
      expect(readJournal(folder).records).toEqual([...kept, second])
    }
  })

  test('names a damaged line that is not the last', () => {
    const folder = journalled([])
    appendFileSync(join(folder, 'journal.jsonl'), '{"schemaVer\n')
    expect(() => readJournal(journalled(armOf('A', ['P']), folder))).toThrow(/journal.jsonl:2: invalid JSON/)
  })

  test('a failed write is a storage error that names the file', () => {
    const journal = new Journal(join(scratchFolder({ taken: '' }), 'taken'))
    expect(() => journal.append({ plans: [] })).toThrow(
      expect.objectContaining({ name: 'StorageError', message: expect.stringContaining('journal.jsonl') }),
    )
  })
})

describe('the folder', () => {
  test('an unfinished run is protected, unless it has nothing to lose', () => {
    expect(() => requireFinished(journalled(armOf('A', ['P'])))).toThrow(/1 trial to go. Add --resume/)
    expect(() => requireFinished(journalled(armOf('A', ['P', 'E'])))).not.toThrow()
    expect(() => requireFinished(journalled([]))).not.toThrow()
  })

  test("moving aside keeps the run whole and leaves the user's files", () => {
    const folder = journalled(armOf('A', ['P', 'F']), scratchFolder({ 'notes.txt': 'mine', 'runs/x': 'diff' }))
    const moved = moveAside(folder)
    expect(readdirSync(folder).toSorted()).toEqual(['earlier', 'notes.txt', 'runs'])
    expect(readRuns([moved]).records).toHaveLength(2)
    expect(existsSync(join(folder, 'runs/x'))).toBe(true)
  })

  test("a live claim refuses a second run, and a dead process's claim does not", () => {
    const folder = scratchFolder()
    const release = lockFolder(folder)
    const [own] = readdirSync(folder)
    release()
    writeFileSync(join(folder, '.lock-elsewhere-1-1'), '')
    expect(() => lockFolder(folder)).toThrow('another run')
    const other = scratchFolder({ [own.replace(/-\d+-/, '-4194999-')]: '' })
    lockFolder(other)()
    expect(readdirSync(other)).toEqual([])
  })

  test('an attachment path cannot leave runs/', () => {
    const folder = scratchFolder({ 'runs/a.txt': 'a', '.env': 'secret' })
    symlinkSync(join(folder, '.env'), join(folder, 'runs/link'))
    expect(
      ['runs/a.txt', 'runs/../.env', 'runs/link', 'runs'].map((path) => findAttachment(folder, path) !== undefined),
    ).toEqual([true, false, false, false])
  })

  test('two runs of one trial keep their own attachments when merged', () => {
    const [one, two, merged] = ['one', 'two', ''].map((text) =>
      scratchFolder(text ? { 'runs/s/diff.patch': text } : {}),
    )
    const records = ['1', '2'].flatMap((run) => armOf('A', ['P'], { run, attachments: ['runs/s/diff.patch'] }))
    const gathered = gatherAttachments(records, merged, ({ run }, path) =>
      findAttachment(run === '1' ? one : two, path),
    )
    expect(gathered.map(({ attachments }) => readFileSync(join(merged, attachments[0]), 'utf8'))).toEqual([
      'one',
      'two',
    ])
  })
})

describe('merging', () => {
  const source = (path, records, plans = []) => ({ path, records, plans })
  const shard = (index, more = {}) =>
    source(`s${index}`, [], [planOf({ run: `r${index}`, shard: { index, count: 3 }, ...more })])

  test('an errored record is superseded in either order, and a measured one never', () => {
    const [errored, passed, failed] = ['E', 'P', 'F'].map((letter) => source(letter, armOf('A', [letter])))
    expect(mergeSources([errored, passed]).records).toEqual(passed.records)
    expect(mergeSources([passed, errored, passed]).records).toEqual(passed.records)
    expect(() => mergeSources([passed, failed])).toThrow(
      'P and F: two records of suite / t0 / arm A / repeat 0 conflict',
    )
  })

  test('a skipped record gives way to any attempt, in either order', () => {
    const skipped = source('S', armOf('A', ['S']))
    for (const other of ['E', 'F', 'P'].map((letter) => source(letter, armOf('A', [letter])))) {
      expect(mergeSources([skipped, other]).records).toEqual(other.records)
      expect(mergeSources([other, skipped]).records).toEqual(other.records)
    }
  })

  test('a skip between two attempts loses nothing of the bill', () => {
    const bill = { tokens: 5, costUsd: 1 }
    const attempts = [armOf('A', ['E'], { bill, unsaved: bill }), armOf('A', ['S']), armOf('A', ['P'], { bill })]
    expect(mergeSources([source('run', attempts.flat())]).records).toMatchObject([
      { status: 'passed', bill: { tokens: 10, costUsd: 2 } },
    ])
  })

  test('other runs add their trials', () => {
    expect(mergeSources(['1', '2'].map((run) => source(run, armOf('A', ['P'], { run })))).records).toHaveLength(2)
  })

  test('names a shard that is missing, doubled or from another plan', () => {
    expect(summarize(mergeSources([shard(1), shard(3)])).missingShards).toEqual(['2/3'])
    expect(() => mergeSources([shard(1), shard(1, { run: 'again' })])).toThrow('Shard 1/3 is doubled')
    expect(mergeSources([shard(1), shard(1)]).warnings).toEqual([expect.stringContaining('Shard 1/3 is doubled')])
    expect(() => mergeSources([shard(1), shard(2, { repeats: 2 })])).toThrow(
      /s2: Shard 2\/3 .* another plan .* repeats rose/,
    )
  })

  test('a replay is not counted beside its recording', () => {
    const sources = [
      source('live', [], [planOf({ run: 'a' })]),
      source('again', [], [planOf({ run: 'b', replayOf: 'a' })]),
    ]
    expect(() => mergeSources(sources)).toThrow('same model replies')
  })
})

describe('results files', () => {
  const read = (content) => readRuns([join(scratchFolder({ 'r.json': content }), 'r.json')])
  const file = { schemaVersion: 1, mock: true, records: armOf('A', ['P']) }
  const text = JSON.stringify(file, null, 2)

  test.each([
    ['a BOM and CRLF', `\uFEFF${text.replaceAll('\n', '\r\n')}`],
    ['UTF-16', Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ])('read the same with %s', (_, content) => {
    expect(read(content).records).toEqual(file.records)
  })

  test('the top-level mock flag comes from the records alone', () => {
    expect(summarize(read(text)).mock).toBe(false)
  })

  test('errors name the line and the field, and a newer version says to upgrade', () => {
    expect(() => read(text.replace('"passed"', '"ok"'))).toThrow(/r.json:11: records.0.status/)
    expect(() => read(text.replace('"schemaVersion": 1', '"schemaVersion": 2'))).toThrow(
      /r.json:2: schemaVersion: .*upgrade/,
    )
  })

  test("the intent-experiment benchmark's own file opens", () => {
    const tokens = (total) => ({ prompt: total - 1, completion: 1, total })
    const base = {
      taskId: 't',
      repeat: 0,
      checksPass: true,
      changedFiles: ['a', 'b'],
      turns: 3,
      wallTimeMs: 1500,
      agentTokens: tokens(100),
      judgeTokens: tokens(9),
      questionNecessary: false,
      judgeAccuracy: null,
    }
    const records = [
      {
        ...base,
        condition: 'A',
        unintendedChanges: ['b'],
        intentTokens: tokens(0),
        questionAsked: false,
        mechanicalProxy: false,
      },
      {
        ...base,
        condition: 'B',
        mock: false,
        unintendedChanges: [],
        intentTokens: tokens(20),
        questionAsked: true,
        mechanicalProxy: true,
      },
      { ...base, condition: 'B', repeat: 1, error: 'HTTP 500' },
    ]
    expect(read(JSON.stringify({ generatedAt: '', mock: true, repeats: 2, records })).records).toMatchObject([
      {
        arm: 'A',
        mock: true,
        status: 'failed',
        metrics: { unintendedChanges: 1, tokens: 100, wallTime: 1.5, questionAsked: null, intentAccuracy: null },
      },
      { arm: 'B', mock: false, status: 'passed', metrics: { tokens: 120, unnecessaryQuestion: 1, missedQuestion: 0 } },
      { status: 'errored', reason: 'HTTP 500' },
    ])
  })
})
