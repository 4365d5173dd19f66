export const styles = `
:root { color-scheme: light dark; --page: #fff; --panel: #f4f5f7; --line: #d5d9e0; --ink: #1a1f29; --soft: #555e6e;
  --accent: #1f5fbf; --good: #14713d; --bad: #b5281f; --warn: #8a5a00; --added: #dcf5e3; --removed: #fde3e1; --marked: #fff2c2 }
@media (prefers-color-scheme: dark) { :root { --page: #12151b; --panel: #1c212a; --line: #363e4c; --ink: #e6e9ef; --soft: #a3adbd;
  --accent: #7fb0ff; --good: #5fd08c; --bad: #ff8c82; --warn: #f0bd55; --added: #15351f; --removed: #45201d; --marked: #40370f } }
* { box-sizing: border-box }
body { margin: 0; background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
header, main { max-width: 1120px; margin: 0 auto; padding: 0 16px }
main { padding-bottom: 48px }
h1 { margin: 24px 0 12px; font-size: 14px; letter-spacing: .06em; text-transform: uppercase; color: var(--soft) }
h2 { margin: 0; font-size: 22px }
h3 { margin: 28px 0 8px; font-size: 17px }
section { margin-top: 36px; padding-top: 16px; border-top: 1px solid var(--line); scroll-margin-top: 36px }
p { margin: 6px 0; white-space: pre-line }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px }
.stamp { position: sticky; top: 0; z-index: 1; margin: 0; padding: 6px 16px; background: #ffd23f; color: #1a1400; font-weight: 700; text-align: center }
.badge { margin-left: 8px; padding: 1px 8px; border-radius: 4px; background: #ffd23f; color: #1a1400; font-size: 13px; vertical-align: middle }
.verdict { margin: 8px 0; padding: 10px 14px; border-left: 5px solid var(--soft); border-radius: 4px; background: var(--panel) }
.verdict:first-of-type { font-size: 19px; line-height: 1.4 }
.verdict a { color: inherit; text-decoration: none }
.verdict a:hover { text-decoration: underline }
.verdict.good { border-color: var(--good) }
.verdict.bad { border-color: var(--bad) }
.verdict.withheld { border-color: var(--warn) }
ul, ol { margin: 6px 0; padding-left: 20px }
main > p { margin-top: 24px }
.caution { color: var(--warn); font-weight: 600 }
.title { margin: 12px 0 2px; color: var(--soft); font-size: 13px; font-weight: 600 }
.title + p { margin-top: 0 }
.soft { color: var(--soft) }
.columns { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 380px), 1fr)); gap: 4px 28px }
.columns > * { min-width: 0 }
figure { margin: 0; max-width: 640px }
figure svg { display: block; font-size: 12px; overflow: visible }
.scroll { overflow-x: auto; position: relative }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; overflow-wrap: break-word; font-size: 14px }
th, td { padding: 5px 18px 5px 0; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top }
th { font-weight: 600 }
thead th { color: var(--soft); font-size: 13px; vertical-align: bottom }
.grid { width: 100% }
.grid tbody tr { cursor: pointer }
.grid tbody tr:hover { background: var(--panel) }
.grid td { overflow-wrap: anywhere; min-width: 80px }
.mark { display: inline-block; width: 20px; margin: 1px; border-radius: 4px; font-size: 13px; font-weight: 700; text-align: center }
.passed { background: var(--added); color: var(--good) }
.failed { background: var(--removed); color: var(--bad) }
.errored { background: var(--marked); color: var(--warn) }
.skipped { background: var(--panel); color: var(--soft) }
button, input { padding: 4px 10px; border: 1px solid var(--line); border-radius: 6px; background: var(--panel); color: inherit; font: inherit }
button { cursor: pointer }
button[aria-pressed=true] { border-color: var(--accent); background: var(--accent); color: var(--page) }
button.link { padding: 0; border: 0; background: none; color: var(--accent); font-weight: 400; text-align: left; text-decoration: underline }
.controls { display: flex; flex-wrap: wrap; align-items: center; gap: 6px; margin: 8px 0 }
details { margin: 8px 0 }
summary { cursor: pointer; font-weight: 600 }
pre { margin: 0; padding: 8px 0; max-height: 480px; overflow-y: auto; border-radius: 6px; background: var(--panel); white-space: pre-wrap;
  font: 12.5px/1.5 ui-monospace, monospace }
pre > span { display: block; min-height: 1.5em; padding: 0 10px }
pre > span[data-line]::before { content: attr(data-line); display: inline-block; width: 3em; color: var(--soft) }
.added { background: var(--added) }
.removed { background: var(--removed) }
.marked { background: var(--marked) }
.hunk { color: var(--accent) }
.file { font-weight: 700 }
dialog { width: min(1400px, 96vw); max-width: 100vw; max-height: 94vh; padding: 0 20px 20px; border: 1px solid var(--line); border-radius: 10px;
  background: var(--page); color: inherit }
dialog::backdrop { background: #000a }
dialog .top { position: sticky; top: 0; z-index: 1; display: flex; justify-content: space-between; align-items: start; gap: 12px; padding: 14px 0 8px; background: var(--page) }
dialog .top button { flex: none }
dialog h3 { margin-top: 12px; padding-top: 8px; border-top: 1px solid var(--line) }
`
