import { isUnicode } from './bytes.js'
import { blockHunk, divide } from './match/block.js'
import { Document } from './match/document.js'
import { editText } from './match/edit-text.js'
import { refusePlaceholder } from './match/placeholder.js'
import { blaming, Refusal, type FileChange, type Rung } from './outcome.js'
import {
  hunkLine,
  isBlank,
  newSide,
  oldSide,
  type ReplaceBlock,
  type Hunk,
  type PathName,
  type Section,
} from './parse/section.js'
import { findFile, findPlace, requireFile, shown, type FileEntry } from './paths.js'
import { ancestorsOf, type Tree } from './tree.js'

/** All that a reply asks of one existing file. */
interface Target {
  file: FileEntry
  document: Document
  groups: Hunk[][]
  raws: string[]
  fate: 'stays' | 'deleted' | 'moved'
}

interface Arrival {
  raw: string
  from: Target | { text: string; mode?: number }
}

/** Works out what the sections do to a tree, without touching it. Throws a `Refusal`. */
export function planChanges(sections: readonly Section[], tree: Tree): { changes: FileChange[]; repairs: Rung[] } {
  const plan = new EditPlanner(tree)
  for (const section of sections)
    blaming(
      () => section.raw,
      () => plan.add(section),
    )
  return { changes: plan.changes(), repairs: plan.repairs }
}

class EditPlanner {
  readonly repairs: Rung[] = []
  private readonly tree: Tree
  private readonly targets = new Map<string, Target>()
  private readonly arrivals = new Map<string, Arrival>()

  constructor(tree: Tree) {
    this.tree = tree
  }

  add(section: Section): void {
    for (const rung of section.repairs) this.repairs.push(rung)
    const { name, raw } = section
    if (section.kind === 'block') this.addBlock(section, name, raw)
    else if (section.kind === 'create') this.create(name, raw, section.text, section.executable ? 0o777 : undefined)
    else if (section.kind === 'delete') this.remove(name, raw, section.hunks)
    else if (this.fillsMissingFile(section.hunks, name)) this.createFromHunk(section.hunks, name, raw)
    else this.update(name, raw, section.hunks, section.moveTo)
  }

  changes(): FileChange[] {
    const changes = new Map<string, FileChange>()
    const edited = new Map<Target, string>()
    for (const [path, target] of this.targets) {
      const text = this.edit(target)
      if (target.fate === 'deleted' && target.groups.length > 0 && !/^\uFEFF?$/.test(text)) {
        throw new Refusal(
          'no-match',
          `${shown(path)} holds more than the lines that its deletion quotes. Quote all of them.`,
          target.raws.join('\n'),
        )
      }
      edited.set(target, text)
      changes.set(path, {
        path,
        before: target.file.text,
        after: target.fate === 'stays' ? text : null,
        mode: target.file.mode,
      })
    }
    for (const [path, { from, raw }] of this.arrivals) {
      if (ancestorsOf(path).some((folder) => this.arrivals.has(folder))) {
        throw new Refusal('file-exists', `${shown(path)} lies inside another new file. Rename one of them.`, raw)
      }
      const replaced = changes.get(path)
      const after = 'file' in from ? (edited.get(from) ?? '') : from.text
      const movedFrom = 'file' in from && !this.arrivals.has(from.file.path) ? from.file.path : undefined
      changes.set(
        path,
        replaced
          ? { ...replaced, after }
          : { path, before: null, after, mode: ('file' in from ? from.file : from).mode, movedFrom },
      )
    }
    return [...changes.values()].filter(({ before, after }) => before !== after)
  }

  private edit({ file, document, groups, raws }: Target): string {
    if (groups.length === 0) return file.text
    return blaming(
      () => raws.join('\n'),
      () => {
        refuseForeignEncoding(file, groups.flat())
        return editText(document, groups, file.path, this.repairs)
      },
    )
  }

  private target(file: FileEntry, raw: string): Target {
    const target = this.targets.get(file.path) ?? {
      file,
      document: new Document(file.text),
      groups: [],
      raws: [],
      fate: 'stays',
    }
    if (target.fate !== 'stays') throw twice(file.path)
    target.raws.push(raw)
    this.targets.set(file.path, target)
    return target
  }

  private existing(name: PathName, raw: string): Target {
    if (name.fresh !== undefined && this.arrivals.has(name.fresh)) throw twice(name.fresh)
    return this.target(requireFile(this.tree, name, this.repairs), raw)
  }

  private addBlock(block: ReplaceBlock, name: PathName, raw: string): void {
    const file = findFile(this.tree, name, [])
    const opensBare = block.body.slice(0, block.dividers[0]?.at).every(isBlank)
    const target = file || !opensBare ? this.existing(name, raw) : undefined
    const sides = divide(block, target?.document)
    if (block.endedBy !== undefined) refuseFenceAsEnd(file?.path ?? name.fresh ?? '', file?.text ?? '', block.endedBy)
    if (!target) {
      if (sides.search.length > 0) this.repairs.push('markers')
      return this.create(name, raw, sides.replace.map((line) => `${line}\n`).join(''))
    }
    if (sides.search.length === 0 && target.document.length > 0) throw exists(target.file.path)
    target.groups.push([blockHunk(block, sides, target.document, raw, this.repairs)])
  }

  private update(name: PathName, raw: string, hunks: Hunk[], moveTo: PathName | undefined): void {
    const target = this.existing(name, raw)
    if (hunks.length > 0) target.groups.push(hunks)
    if (!moveTo) return
    const place = findPlace(this.tree, moveTo, this.repairs)
    if (place.path === target.file.path) return
    this.leave(target, 'moved')
    this.arrive(place, { raw, from: target })
  }

  private remove(name: PathName, raw: string, hunks: Hunk[] | undefined): void {
    const target = this.existing(name, raw)
    if (target.raws.length > 1) throw twice(target.file.path)
    if (hunks) target.groups.push(hunks)
    this.leave(target, 'deleted')
  }

  private leave(target: Target, fate: Target['fate']): void {
    if (target.file.isLink)
      throw new Refusal('unsupported', 'A link is neither moved nor deleted. Name the file itself.')
    target.fate = fate
  }

  private create(name: PathName, raw: string, text: string, mode?: number): void {
    const place = findPlace(this.tree, name, this.repairs)
    const side = (sign: '-' | '+', content: string): Hunk['lines'] =>
      content.split('\n').map((line) => hunkLine(sign, line))
    refusePlaceholder([...side('-', place.kind === 'file' ? place.text : ''), ...side('+', text)], place.path)
    this.arrive(place, { raw, from: { text, mode } })
  }

  /** An existing path is free only if this reply has already deleted or moved its file. */
  private arrive({ kind, path }: { kind: string; path: string }, arrival: Arrival): void {
    if (kind === 'file' && (this.targets.get(path)?.fate ?? 'stays') === 'stays') throw exists(path)
    if (this.arrivals.has(path)) throw twice(path)
    this.arrivals.set(path, arrival)
  }

  /** `diff -N` names a new file on both sides, and gives its hunk the range `-0,0`. */
  private fillsMissingFile([hunk, ...more]: Hunk[], name: PathName): boolean {
    const fromNothing = hunk?.format === 'udiff' && hunk.range?.oldStart === 0 && oldSide(hunk).length === 0
    return fromNothing && more.length === 0 && !findFile(this.tree, name, [])
  }

  private createFromHunk(hunks: Hunk[], name: PathName, raw: string): void {
    this.repairs.push('path')
    this.create(name, raw, editText(new Document(''), [hunks], name.fresh ?? '', this.repairs))
  }
}

/** New text is UTF-8. In a file that is not, only ASCII is safe, and in UTF-16 nothing is. */
function refuseForeignEncoding({ path, text }: FileEntry, hunks: readonly Hunk[]): void {
  if (isUnicode(text)) return
  if (
    !text.includes('\0') &&
    hunks.every((hunk) => newSide(hunk).every((line) => line.sign === ' ' || /^[\0-\x7f]*$/.test(line.text)))
  )
    return
  throw new Refusal(
    'encoding',
    `${shown(path)} is not UTF-8, so this edit would mix encodings. Add only ASCII text, or have the file converted first.`,
  )
}

function refuseFenceAsEnd(path: string, text: string, fence: string): void {
  const usualInFile = fence.length === 3 && /\.(?:md|mdx|markdown)$/i.test(path)
  if (!usualInFile && !text.includes(fence)) return
  throw new Refusal(
    'cut-off',
    'A block has no ">>>>>>> REPLACE" line, and in this file a fence may be content. Send the whole block again.',
  )
}

function exists(path: string): Refusal {
  return new Refusal(
    'file-exists',
    `${shown(path)} exists already. To change it, quote the lines to replace; for a new file, choose another path.`,
  )
}

function twice(path: string): Refusal {
  return new Refusal(
    'overlap',
    `The reply creates, moves or deletes ${shown(path)}, and also does something else to it. Do one thing to each file.`,
  )
}
