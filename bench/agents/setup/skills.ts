import { basename, dirname, join, relative, resolve } from 'node:path'
import { decodeText, InputError, withLineFeeds } from '../../files/index.js'
import { readFolder, type ArmFile, type ArmFiles } from './folder.js'

export const SKILL_FILE = 'SKILL.md'

export interface SkillHead {
  name: string
  /** The name of its folder, by which claude knows it. */
  folder: string
  /** The start of its description. */
  summary: string | undefined
  /** The model is not told of it at the start. */
  isOnDemand: boolean
}

export interface Skill extends SkillHead {
  files: ArmFiles
}

/** The skills under `root`, which may itself be one. */
export function readSkills(root: string): Skill[] {
  const all = [...readFolder(root, 'skills')]
  const heads = all.filter(([path]) => basename(path).toLowerCase() === SKILL_FILE.toLowerCase())
  const folders = heads.map(([path]) => dirname(path))
  const skills = heads
    .filter(([path]) => !folders.some((other) => other !== dirname(path) && isUnder(other, path)))
    .map(([path, { bytes }]): Skill => {
      const folder = dirname(path)
      const text = withLineFeeds(decodeText(bytes))
      const others = all.filter(([each]) => each !== path && isUnder(folder, each))
      // Some programs pass over a skill whose front matter does not start at the first byte.
      const files = new Map<string, ArmFile>([[SKILL_FILE, { bytes: Buffer.from(text.trimStart()) }]])
      for (const [each, file] of others) files.set(relative(folder, each), file)
      return { ...skillHead(basename(resolve(root, folder)), text), files }
    })
  if (skills.length === 0)
    throw new InputError(
      `skills=${root}: it holds no skill. Each needs a file such as ${join(root, 'NAME', SKILL_FILE)}.`,
    )
  const twice = skills.find((skill) => skills.some((other) => other !== skill && isSameSkill(skill, other)))
  if (twice) throw new InputError(`skills=${root}: two skills are named ${twice.name}. Rename one.`)
  return skills
}

/** Front matter is read by line, since the programs accept much that is no valid YAML. */
export function skillHead(folder: string, text: string): SkillHead {
  const head = /^\s*---[ \t]*\r?\n([^]*?)\n---/.exec(text)?.[1] ?? ''
  const field = (key: string): string | undefined =>
    new RegExp(`^${key}:\\s*(?:[>|][+-]?\\s+)?["']?([^\\n"']+)`, 'm').exec(head)?.[1]?.replace(/ #.*/, '').trim()
  return {
    name: field('name') ?? folder,
    folder,
    summary: field('description')?.slice(0, 40),
    isOnDemand: field('disable-model-invocation') === 'true' || /^paths:/m.test(head),
  }
}

export function isSameSkill(one: SkillHead, other: SkillHead): boolean {
  return one.name === other.name || one.folder === other.folder
}

export function isUnder(folder: string, path: string): boolean {
  return folder === '.' || path === folder || path.startsWith(`${folder}/`)
}
