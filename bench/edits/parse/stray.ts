import { parseDirective } from './envelope.js'
import type { Fence } from './fence.js'
import { closesBlock } from './search-replace.js'

const MARKER =
  /^(?:<{4}|>{4}|@@(?: |$)|\+\+\+ \S|--- (?:"?a\/|\/dev\/null)|diff --git|\*{3} \w{3,9} (?:File|to):|rename (?:from|to) \S*$)|[<-]{4} ?SEARCH$|>{4} ?REPLACE$/

/** A piece of an edit that no block holds. Applying the rest of the reply would apply only part of what was meant. */
export function isStray(line: string, fence: Fence | undefined): boolean {
  const text = line.trim()
  if (MARKER.test(text) || MARKER.test(text.replace(/^(?:> ){1,9}/, '')) || closesBlock(text) || parseDirective(text))
    return true
  if (!fence) return false
  return text === '=======' || ((fence.heredoc || /^(?:diff|patch|udiff)\b/i.test(fence.info)) && /^[-+]/.test(text))
}
