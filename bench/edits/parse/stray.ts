import { BEGIN, parseDirective } from './envelope.js'
import { openTagFence, type Fence } from './fence.js'
import { closesBlock, OPENER } from './search-replace.js'
import type { Section } from './section.js'

const MARKER =
  /^(?:<{4}|>{4}|@@(?: |$)|\+\+\+ \S|--- (?:"?a\/|\/dev\/null)|diff --git|\*{3} \w{3,9} (?:File|to):|rename (?:from|to) \S*$)|[<-]{4} ?SEARCH$|>{4} ?REPLACE$/
const STARTS = [OPENER, BEGIN, 'diff --git', '@@', '```', '<sourcecode>', '<source>', '<codeblock>', '<code>', '<pre>']
const PATH_HEADING = /^(?:#{1,6} )?\S{1,200}\.[a-z]{1,5}[`*]{0,3}$/

/** A piece of an edit that no block holds. Applying the rest of the reply would apply only part of what was meant. */
export function isStray(line: string, fence: Fence | undefined): boolean {
  const text = line.trim()
  if (MARKER.test(text) || MARKER.test(text.replace(/^(?:> ){1,9}/, '')) || closesBlock(text) || parseDirective(text))
    return true
  if (!fence) return false
  return (
    text === '=======' ||
    ((fence.kind === 'heredoc' || /^(?:diff|patch|udiff)\b/i.test(fence.info)) && /^[-+]/.test(text))
  )
}

/** Whether a reply's last line only leads up to an edit: a colon, part of a marker, or the path above a block. */
export function announcesEdit(line: string, previous: Section): boolean {
  const text = line.trim()
  if (text.endsWith(':') || openTagFence(text) || STARTS.some((start) => start.startsWith(text))) return true
  return previous.kind === 'block' && PATH_HEADING.test(text) && !text.includes('://')
}
