const text = `
:root { color-scheme: light dark; --page: #fff; --panel: #f4f5f7; --line: #d5d9e0; --ink: #1a1f29; --soft: #555e6e;
  --accent: #1f5fbf; --good: #14713d; --bad: #b5281f; --warn: #8a5a00; --added: #dcf5e3; --removed: #fde3e1; --marked: #fff2c2; --tint: #e8f0fc;
  --arm-0: #5b6576; --arm-1: #1f5fbf; --arm-2: #8a3fb5; --arm-3: #0b7580; --arm-4: #a85410 }
@media (prefers-color-scheme: dark) { :root { --page: #12151b; --panel: #1c212a; --line: #363e4c; --ink: #e6e9ef; --soft: #a3adbd;
  --accent: #7fb0ff; --good: #5fd08c; --bad: #ff8c82; --warn: #f0bd55; --added: #15351f; --removed: #45201d; --marked: #40370f; --tint: #1a2840;
  --arm-0: #a3adbd; --arm-1: #7fb0ff; --arm-2: #d29df5; --arm-3: #5ccfd9; --arm-4: #f5a863 } }
* { box-sizing: border-box }
body { margin: 0; background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
body:has(dialog[open]) { overflow: hidden }
header, main { max-width: 1120px; margin: 0 auto; padding: 0 16px }
main { padding-bottom: 48px }
h1 { margin: 28px 0 4px; font-size: 24px; line-height: 1.25 }
h2 { margin: 0; font-size: 20px }
main > h2 { margin: 28px 0 8px }
h3 { margin: 28px 0 8px; font-size: 17px }
section { margin-top: 28px; padding-top: 16px; border-top: 1px solid var(--line); scroll-margin-top: 36px }
section + p { margin-top: 24px; color: var(--soft) }
p { margin: 6px 0; white-space: pre-wrap }
a { color: var(--accent) }
code { padding: 0 3px; border-radius: 3px; background: var(--panel); font: 13px ui-monospace, monospace }
ul, ol { margin: 6px 0; padding-left: 20px }
li { margin: 5px 0 }
li a { font-size: 12.5px; text-decoration-color: var(--line) }
.checkboxes { list-style: "☐  " }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px }
.stamp { position: sticky; top: 0; z-index: 1; margin: 0; padding: 6px 16px; background: #ffd23f; color: #1a1400; font-weight: 700; text-align: center }
.badge { margin-left: 8px; padding: 1px 8px; border-radius: 4px; background: #ffd23f; color: #1a1400; font-size: 13px; vertical-align: middle }
.facts { display: flex; flex-wrap: wrap; gap: 0 20px; margin: 0 0 16px; color: var(--soft) }
.verdict { margin: 8px 0; padding: 10px 14px; border-left: 5px solid var(--soft); border-radius: 4px; background: var(--panel) }
.verdict strong { display: block; font-size: 18px; line-height: 1.35; margin-bottom: 2px }
.verdict a { color: inherit; text-decoration: none }
.verdict a:hover strong { text-decoration: underline }
.verdict.good { border-color: var(--good) }
.verdict.bad { border-color: var(--bad) }
.verdict.withheld { border-color: var(--warn) }
.caution { color: var(--warn); font-weight: 600 }
.title { margin: 12px 0 2px; color: var(--soft); font-size: 13px; font-weight: 600 }
.title + p { margin-top: 0 }
.soft { color: var(--soft) }
.terms { margin: 10px 0; color: var(--soft); font-size: 13px }
.terms p { margin: 2px 0 }
dfn { font-style: normal; font-weight: 600 }
.columns { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 330px), 1fr)); gap: 4px 36px }
.columns > * { min-width: 0 }
button, input { padding: 4px 10px; border: 1px solid var(--line); border-radius: 6px; background: var(--panel); color: inherit; font: inherit }
input { flex: 0 1 320px; min-width: 0; background: none }
button { cursor: pointer }
button[aria-pressed=true] { border-color: var(--accent); background: var(--tint); box-shadow: inset 0 0 0 1px var(--accent) }
.controls { display: flex; flex-wrap: wrap; align-items: center; gap: 6px; margin: 8px 0 }
.controls button { font-size: 14px }
.legend { gap: 4px 14px; font-size: 13px }
details { margin: 10px 0 }
summary { cursor: pointer; font-weight: 600 }
`

const charts = `
figure { margin: 0; max-width: 640px; font-size: 13px }
figure svg { display: block; font-size: 12px; overflow: visible }
figure p { margin: 6px 0 0 }
figure strong { color: var(--ink); font-weight: 600 }
.track { position: relative; height: 22px; background: linear-gradient(var(--soft) 0 0) center / 1px 100% no-repeat }
.interval { position: absolute; top: 9px; height: 4px; border-radius: 2px; background: currentColor }
.estimate { position: absolute; top: 5px; width: 12px; height: 12px; margin-left: -6px; border-radius: 50%; background: currentColor }
.bar { display: flex; align-items: center; gap: 6px }
.bar span { flex: none; height: 14px; border-radius: 2px }
p + .bar span { opacity: .5 }
.key { display: inline-block; width: 19px; margin-right: 5px; border-radius: 50%; color: var(--page); font-weight: 700; text-align: center }
`

const armColours = [0, 1, 2, 3, 4]
  .map((index) => `:is(.cards tr, .arms > *):nth-child(5n + ${index + 1}) { --arm: var(--arm-${index}) }`)
  .join('\n')

const tables = `
.scroll { overflow-x: auto; position: relative }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; overflow-wrap: break-word; font-size: 14px }
th, td { padding: 5px 18px 5px 0; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top }
th { font-weight: 600 }
thead th { color: var(--soft); font-size: 13px; vertical-align: bottom }
.cards, .cards td { display: block; padding: 0; border: 0; overflow-wrap: anywhere }
.cards thead { display: none }
.cards tbody { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 260px), 1fr)); gap: 12px; margin: 12px 0 }
.cards tr { display: flex; flex-wrap: wrap; align-content: space-between; gap: 4px 24px; padding: 10px 14px; border: 1px solid var(--line); border-top: 4px solid var(--arm); border-radius: 6px }
.cards td:nth-child(1) { width: 100%; color: var(--arm); font-size: 16px; font-weight: 700 }
.cards td:nth-child(2) { width: 100%; color: var(--soft); font-size: 13px }
.cards td:nth-child(n + 3) { font-size: 20px; font-weight: 600 }
.cards td:nth-child(n + 3)::after { content: attr(data-label); display: block; color: var(--soft); font-size: 12px; font-weight: 400 }
.grid { width: 100%; overflow-wrap: anywhere }
.grid tbody tr:hover { background: var(--panel) }
.grid tbody th { width: 40% }
.grid td { min-width: 80px; vertical-align: middle }
.request { display: block; color: var(--soft); font-size: 13px; font-weight: 400 }
.faded { opacity: .3 }
.mark { display: inline-block; width: 22px; margin: 1px; border-radius: 4px; font-size: 13px; font-weight: 700; line-height: 22px; text-align: center }
a:hover .mark { outline: 2px solid }
.passed { background: var(--added); color: var(--good) }
.failed { background: var(--removed); color: var(--bad) }
.errored { background: var(--marked); color: var(--warn) }
.skipped { background: var(--panel); color: var(--soft) }
`

const code = `
pre { margin: 0; padding: 8px 0; max-height: 480px; overflow-y: auto; border-radius: 6px; background: var(--panel); white-space: pre-wrap;
  font: 12.5px/1.5 ui-monospace, monospace }
pre > span { display: block; min-height: 1.5em; padding: 0 10px }
pre > span[data-line]::before { content: attr(data-line); display: inline-block; width: 3em; color: var(--soft) }
.added { background: var(--added) }
.removed { background: var(--removed) }
.marked { background: var(--marked) }
.hunk { color: var(--accent) }
.file { font-weight: 700 }
.transcript { max-height: 68vh; margin-top: 6px; padding: 0 10px 10px; overflow-y: auto; border: 1px solid var(--line); border-radius: 6px }
.said { padding: 6px 10px; border-radius: 6px; background: var(--panel); font-size: 13.5px; white-space: pre-wrap }
.reply .said { background: var(--tint) }
:is(.call, .result) .said { font: 12px/1.5 ui-monospace, monospace }
.call .said { border-left: 3px solid var(--accent) }
.transcript:not(:focus-visible) .cut { cursor: pointer }
.transcript:not(:focus-visible) .cut .said { max-height: 120px; overflow: hidden; mask: linear-gradient(#000 60%, #0000) }
.transcript:not(:focus-visible) .prompt.cut .said { max-height: 56px }
.transcript:not(:focus-visible) .cut::after { content: "Show all"; color: var(--accent); font-size: 13px }
`

const trial = `
dialog { width: min(1600px, 97vw); max-width: 100vw; height: 95vh; max-height: 100vh; padding: 0; border: 1px solid var(--line); border-radius: 10px;
  background: var(--page); color: inherit; scroll-padding-top: 190px }
dialog::backdrop { background: #000a }
.sheet { min-width: calc(var(--arms, 1) * 250px); min-height: 100%; padding: 0 20px 20px }
.top, .pinned { position: sticky; top: 0; z-index: 1; background: var(--page) }
.top { z-index: 2; display: flex; justify-content: space-between; align-items: start; gap: 12px; padding: 12px 0 4px }
.top button { flex: none }
.pinned { display: flow-root; box-shadow: 0 -2px var(--page) }
.repeats { flex-wrap: nowrap; overflow-x: auto; padding: 4px; margin: 2px -4px; white-space: nowrap }
.repeats button { flex: none; padding: 2px 6px }
.repeats .mark { width: 17px; line-height: 18px; font-size: 11px }
.sides { display: grid; grid-template-columns: repeat(var(--arms), minmax(0, 1fr)); gap: 0 20px }
.arms button { display: flex; flex-direction: column; justify-content: space-between; padding: 6px 8px; border: 0;
  border-bottom: 3px solid var(--arm); border-radius: 6px 6px 0 0; background: none; text-align: left }
.arms strong { color: var(--arm) }
.arms [aria-current=true] { background: var(--panel) }
.side table { overflow-wrap: anywhere }
`

const phone = `
@media (max-width: 760px) {
  table { width: 100%; overflow-wrap: anywhere }
  th, td { padding-right: 8px }
  input { flex-basis: 100% }
  .verdict strong { font-size: 16px }
  .verdict, li { font-size: 14px }
  .wide, .wide tbody, .wide tr, .wide tbody th, .wide td:first-child { display: block; width: auto; font-weight: 600 }
  .wide thead { display: none }
  .wide tr { padding: 8px 0; border-bottom: 1px solid var(--line); font-weight: 400 }
  .wide :is(th, td) { padding: 1px 0; border: 0 }
  .wide td:not(:first-child) { display: grid; grid-template-columns: 1fr 1fr; gap: 12px }
  .wide.grid td:not(:first-child) { grid-template-columns: 1fr fit-content(50%) }
  .wide td:not(:first-child)::before { content: attr(data-label); color: var(--soft); font-size: 13px }
  dialog { width: 100vw; height: 100dvh; border: 0; border-radius: 0 }
  .sheet { min-width: 0; padding: 0 12px 20px }
  .top h2 { font-size: 17px }
  .sides { display: block }
  .sides:not(.arms) > :not(.chosen) { display: none }
  .arms { display: flex; flex-wrap: wrap; gap: 4px }
  .arms button { flex: 1 1 90px; padding: 4px; font-size: 12.5px; line-height: 1.3 }
  .arms [aria-current=false] { border-color: var(--line) }
}
`

export const styles = [text, charts, armColours, tables, code, trial, phone].join('')
