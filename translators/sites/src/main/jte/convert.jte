@import org.qferry.sites.convert.report.Diagram
@import org.qferry.sites.convert.report.ConversionReport
@import org.qferry.dialects.site.ledger.Fate
@param ConversionReport report
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${report.title()}: conversion to Slurm</title>
<style>
@raw
:root {
  color-scheme: light dark;
  --ink: #1c2430; --faint: #586273; --paper: #fff; --tint: #f3f5f8; --rule: #d5dae2;
  --carried: #17703f; --approximated: #8f5a00; --dropped: #b3261e; --accent: #2457c5;
}
@media (prefers-color-scheme: dark) {
  :root {
    --ink: #e4e8ee; --faint: #a0aab9; --paper: #14181e; --tint: #1e242d; --rule: #39424f;
    --carried: #66cf93; --approximated: #e9b45a; --dropped: #ff8d84; --accent: #8cb0ff;
  }
}
body { font: 16px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--paper); max-width: 68rem; margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 1.7rem; margin-bottom: .2rem; overflow-wrap: anywhere; }
h2 { font-size: 1.2rem; margin-top: 2.4rem; padding-bottom: .3rem; border-bottom: 1px solid var(--rule); }
code, pre { font: .85rem/1.4 ui-monospace, monospace; overflow-wrap: anywhere; }
.faint, .not_applicable { color: var(--faint); }
.carried { color: var(--carried); }
.approximated { color: var(--approximated); }
.dropped, .unaccounted { color: var(--dropped); }
.tally { display: flex; flex-wrap: wrap; gap: .4rem 2rem; padding: 0; list-style: none; }
.verdict { font-size: 1.25rem; font-weight: 600; }
h3 { font-size: 1rem; margin-top: 1.6rem; }
.tally b { font-size: 1.5rem; }
.finding { border-left: 4px solid var(--accent); background: var(--tint); margin: .7rem 0; padding: .5rem .9rem; overflow-wrap: anywhere; }
.finding.error, .finding.setting-dropped { border-color: var(--dropped); }
.finding.setting-approximated { border-color: var(--approximated); }
.finding.note { border-color: var(--rule); }
.finding p, .finding pre { margin: .15rem 0; white-space: pre-wrap; }
.wide { overflow-x: auto; }
table { border-collapse: collapse; width: 100%; font-size: .9rem; }
th, td { text-align: left; vertical-align: top; padding: .3rem .6rem; border-bottom: 1px solid var(--rule); }
details table { table-layout: fixed; min-width: 44rem; overflow-wrap: anywhere; }
summary { cursor: pointer; padding: .4rem 0; font-weight: 600; }
#losses:checked ~ details tr[data-fate=carried], #losses:checked ~ details tr[data-fate=not_applicable] { display: none; }
svg text { fill: var(--ink); font-size: 14px; font-weight: 600; }
svg text.detail { fill: var(--faint); font-size: 11px; font-weight: 400; }
svg rect { fill: var(--tint); stroke: var(--faint); }
svg .route rect { stroke: var(--accent); stroke-width: 2; }
svg .nodes rect { stroke: var(--carried); }
svg .reserved rect { stroke: var(--approximated); stroke-width: 2; }
svg .closed rect, svg rect.frame { fill: none; stroke-dasharray: 4 3; }
svg .link { fill: none; stroke: var(--faint); stroke-opacity: .45; }
svg .onward, svg .some { stroke: var(--accent); stroke-width: 1.5; stroke-opacity: 1; marker-end: url(#tip); }
svg marker path { fill: var(--accent); }
@endraw
</style>
</head>
<body>
<h1>${report.title()}: from ${report.system()} to current Slurm</h1>
<p class="verdict">${report.verdict()}</p>
<ul class="tally">
@for(var count : report.tally().entrySet())
@if(count.getKey() != Fate.UNACCOUNTED || count.getValue() > 0)
<li class="${count.getKey().id()}"><b>${count.getValue()}</b> ${count.getKey().words()}</li>
@endif
@endfor
</ul>

!{var queues = report.queues();}
@if(!queues.isEmpty())
<h2>Queues, old and new</h2>
<div class="wide"><table>
<tr><th>Queue</th><th>Before</th><th>In Slurm</th></tr>
@for(var queue : queues)
<tr><th rowspan="${queue.settings().size() + 1}" class="${queue.fate().id()}">${queue.queue()}</th><td class="faint">queue ${queue.queue()}</td><td class="faint">partition ${queue.partition()}</td></tr>
@for(var row : queue.settings())
<tr><td><code>${row.setting()}</code></td><td class="${row.verdict().fate().id()}">${row.verdict().fate() == Fate.CARRIED ? "" : row.verdict().fate().words() + ": "}${row.verdict().text()}</td></tr>
@endfor
@endfor
</table></div>
@endif

<h2>What needs a decision</h2>
@for(var points : report.decisions().entrySet())
<h3>${points.getKey().heading()}</h3>
@for(var finding : points.getValue())
@template.finding(finding)
@endfor
@else
<p>Nothing. Every setting is carried over, or does not apply to Slurm.</p>
@endfor

<h2>What to do with the files</h2>
<ol>
@for(var step : report.steps())
<li>${step}</li>
@endfor
</ol>
<table>
@for(var file : report.files())
<tr><td><code>${file.name()}</code></td><td>${file.purpose()}</td></tr>
@endfor
</table>
@for(var note : report.notes())
@template.finding(note)
@endfor

<h2>Queues, routes and nodes</h2>
!{var diagram = report.diagram();}
@if(diagram.boxes().isEmpty())
<p>The files name no queues and no nodes.</p>
@else
<div class="wide">
<svg width="${diagram.width()}" height="${diagram.height()}" role="img" aria-label="Routing queues, the queues that they lead to, and the nodes that those use">
<marker id="tip" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto"><path d="M0 0L8 4L0 8z"></path></marker>
@for(var frame : diagram.frame().stream().toList())
<rect class="frame" x="${frame.x()}" y="${frame.y()}" width="${Diagram.BOX_WIDTH + 20}" height="${diagram.frameHeight()}" rx="8"></rect>
<text class="detail" x="${frame.x() + 10}" y="${frame.y() + 18}">${frame.label()}</text>
@endfor
@for(var link : diagram.links())
<path class="link ${link.kind()}" d="${link.path()}"></path><text class="detail" x="${link.x()}" y="${link.y()}">${link.order()}</text>
@endfor
@for(var box : diagram.boxes())
<g class="${box.kind()}"><title>${box.tip()}</title>
<rect x="${box.x()}" y="${box.y()}" width="${Diagram.BOX_WIDTH}" height="${Diagram.BOX_HEIGHT}" rx="6"></rect>
<text x="${box.x() + 10}" y="${box.y() + 20}">${box.label()}</text>
<text class="detail" x="${box.x() + 10}" y="${box.y() + 37}">${box.detail()}</text></g>
@endfor
</svg>
</div>
<p class="faint">An arrow is a route, tried in the order numbered, or leads to the nodes that a queue uses. A grey line means any node.
@if(diagram.leftOut() > 0)
${diagram.leftOut()} more queues and kinds of node are not drawn.
@endif
</p>
@endif

<h2>Every setting</h2>
<input type="checkbox" id="losses"> <label for="losses">Show only what is approximated or dropped</label>
@for(var table : report.tables().entrySet())
<details open="${table.getValue().size() <= 300}">
<summary>${table.getKey()}</summary>
<div class="wide"><table>
<tr><th style="width: 4rem">Line</th><th style="width: 15%">Of</th><th style="width: 30%">Setting</th><th style="width: 7rem">Fate</th><th>Where, how or why</th></tr>
@for(var row : table.getValue())
<tr data-fate="${row.verdict().fate().id()}"><td>${row.lines()}</td><td>${row.subject()}</td><td><code>${row.setting()}</code></td><td class="${row.verdict().fate().id()}">${row.verdict().fate().words()}</td><td>${row.verdict().text()}${row.verdict().remedy().map(remedy -> ". " + remedy).orElse("")}</td></tr>
@endfor
</table></div>
</details>
@endfor
<p class="faint">Where many nodes share a row, report.json has each one's setting with its own line.</p>
</body>
</html>
