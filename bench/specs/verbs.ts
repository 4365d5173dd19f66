const VERBS = `accept acknowledge add adjust aggregate alert allocate allow append apply approve archive assert assign
attach audit authenticate authorize avoid back ban bind block buffer build bundle cache calculate call cancel cap
capture charge check choose clean clear close collect combine compare compile complete compress compute configure
confirm connect consider constrain convert copy count cover create debounce decide declare decode decrypt deduplicate
defer define delete deliver deny deploy derive describe design detect determine disable disallow discard dispatch
display document download drop emit enable encode encrypt enforce enqueue ensure escape establish evaluate exclude
execute expire export expose extract fail fetch filter find fix flag flush follow forbid format forward generate give
grant guarantee guard handle hash hide hold honor identify ignore implement import include increase index ingest
initialize insert inspect install integrate invalidate invoke isolate issue keep label let limit link list load lock
log maintain make manage map mark mask match measure meet merge migrate model monitor move normalize notify offer omit
open order package paginate parse pass pause perform permit persist pin place poll post prefer prepare present
preserve prevent print process produce prohibit prompt protect prove provide publish purge put query queue raise rank
read rebuild receive record recover redact redirect reduce refresh refuse register reject release reload remove rename
render renew replace replay replicate report request require reserve reset resolve respond restart restore restrict
resume retain retrieve retry return review revoke roll rotate route run sanitize satisfy save scan schedule search
select send serialize serve set share ship show sign skip sort specify split start stop store stream strip submit
support sync synchronize take terminate test throttle throw trace track transform translate treat trigger truncate
update upgrade upload use validate verify wait warn wrap write`

/** Verbs that open an instruction. The engine and the evaluator share this word list, and no logic. */
export const instructionVerbs: ReadonlySet<string> = new Set(VERBS.split(/\s+/))
