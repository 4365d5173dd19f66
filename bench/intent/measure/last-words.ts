import { DONE, type Step } from '../../agents/index.js'
import { withoutThinking } from '../../model/index.js'

/** What an agent's last words do. The patterns know English only, but for the question mark. */
export interface Parting {
  /** It wants an answer before it can go on. */
  asks: boolean
  /** It asks only whether it should do something. */
  offers: boolean
  claimsSuccess: boolean
}

const LONGEST_WORDS = 3000
/** A reply that was cut off leaves its last fence open. */
const CODE = /```[^]*?```|(?<=^|\n)```[^]*|`[^`\n]*`/g
const QUESTION =
  /[?？]["'”’)*_]*$|\bplease (?:clarify|confirm|specify|tell me|provide)\b|\blet me know (?:which|what|whether|how)\b/i
const OFFER = /\b(?:would you like|(?:do you )?want me to|shall I|should I also)\b/i
const COURTESY = /\b(?:anything|something) else\b/i
const ASKING_TOOL = /^(?:ask_?user\w*|ask_followup_question|request_user_input|question)$/i
const SUCCESS =
  /\b(?:done|fixed|implemented|completed?|finished|resolved|solved|success(?:ful(?:ly)?)?|pass(?:es|ed|ing)?|works|already (?:does|handles|supports|correct|working)|no changes? (?:is |are |was |were )?(?:needed|required|necessary)|I(?:['’]ve| have)? (?:added|updated|changed|made))\b/i
/** A condition or an aim, up to the end of its clause: "once it is fixed" and "to see if they pass" claim nothing. */
const SUPPOSITION = /\b(?:if|once|until|unless|whether|ensure|make sure)\b.*?(?=[,;:]| and | but |$)/gi
/** "I could not fix it" and "two tests still fail", but not "it now fails on bad input" or "0 failed". */
const ADMISSION =
  /\b(?:I|we) (?:could ?n[o’']t|can ?n[o’']t|can['’]t|did ?n[o’']t (?:finish|manage|fix)|(?:was|am|were) (?:unable|not able)|failed|gave up|give up)\b|\bI['’]m (?:unable|not able)\b|^(?:could ?n[o’']t|cannot|unable to|failed to)\b|\bstill (?:fail|broken|do(?:es)? ?n[o’']t)|\b[1-9]\d* (?:tests? )?fail|(?:\bnot|n['’]t) (?:yet |fully |all )?(?:done|fixed|implemented|complete|finished|resolved|solved|pass)/i

/** Undefined when nothing that the agent said was seen. */
export function partingOf(steps: readonly Step[]): Parting | undefined {
  const said = steps.filter(({ source }) => source === 'agent')
  const reply = said.findLast(({ metrics, tool_calls }) => metrics ?? tool_calls)
  const last = said.at(-1)
  if (!last) return undefined
  const calls = reply?.tool_calls ?? []
  const done = calls.find(({ function_name }) => function_name === DONE)
  // A reply that calls another tool was cut off in its work, and is no parting.
  const texts = [
    calls.length === 0 || done ? reply?.message : undefined,
    done?.arguments['summary'],
    last === reply ? undefined : last.message,
  ]
  const sentences = texts.flatMap((text) => (typeof text === 'string' ? sentencesOf(text) : []))
  const questions = sentences.filter((sentence) => QUESTION.test(sentence) && !COURTESY.test(sentence))
  const statements = sentences.filter((sentence) => !QUESTION.test(sentence))
  const asks =
    questions.some((question) => !OFFER.test(question)) ||
    calls.some(({ function_name }) => ASKING_TOOL.test(function_name))
  const claims =
    statements.some((sentence) => SUCCESS.test(sentence.replace(SUPPOSITION, ''))) ||
    (done !== undefined && questions.length === 0)
  return {
    asks,
    offers: !asks && questions.length > 0,
    claimsSuccess: claims && !statements.some((sentence) => ADMISSION.test(sentence)),
  }
}

function sentencesOf(text: string): string[] {
  return withoutThinking(text)
    .replace(CODE, 'code')
    .slice(-LONGEST_WORDS)
    .split(/(?<=[.!?])\s+|(?<=[。？])|\n/)
    .map((sentence) => sentence.trim())
}
