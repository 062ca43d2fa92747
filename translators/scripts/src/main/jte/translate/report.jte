@import org.qferry.model.diagnostic.DiagnosticText
@import org.qferry.model.source.Span
@import org.qferry.scripts.common.Translation.Outcome
@import org.qferry.scripts.tree.PipelineGraph
@param org.qferry.scripts.tree.HtmlReport.Page page
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Translation to Slurm</title>
<style>
:root { color-scheme: light dark; --line: #8884; --good: #2a8a4a; --fair: #b07400; --bad: #d0403a; --quiet: #777; }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 80rem; margin: 2rem auto; padding: 0 1rem; }
h2 { margin-top: 2rem; }
code, .diff { font: 13px/1.45 ui-monospace, monospace; }
.totals { display: flex; flex-wrap: wrap; gap: 1rem; padding: 0; list-style: none; }
.totals li { flex: 1 1 8rem; border: 1px solid var(--line); border-radius: 6px; padding: .6rem 1rem; }
.totals b { display: block; font-size: 1.8rem; }
.exact { color: var(--good); }
.approximate, .left, .warning { color: var(--fair); }
.refused, .error { color: var(--bad); }
.note, .more, .number { color: var(--quiet); }
details { border-top: 1px solid var(--line); padding: .4rem 0; overflow-wrap: anywhere; }
summary { cursor: pointer; }
.diff { width: 100%; table-layout: fixed; border-collapse: collapse; margin: .5rem 0; }
.diff th { text-align: left; padding: 0 .5rem; }
.diff td { white-space: pre-wrap; vertical-align: top; padding: 0 .5rem; }
.diff .number { width: 3rem; text-align: right; user-select: none; }
.changed .before:not(:empty) { background: #d0403a22; }
.changed .after:not(:empty) { background: #2a8a4a22; }
.graph { overflow-x: auto; }
.graph rect { fill: none; stroke: currentColor; }
.graph text { fill: currentColor; font: 13px ui-monospace, monospace; }
.graph .skipped, .graph .already_slurm { color: var(--quiet); }
.arrow { fill: none; stroke: var(--quiet); marker-end: url(#head); }
.arrow.submits { stroke-width: 2; }
.arrow.runs { stroke-dasharray: 6 3; }
.arrow.names { stroke-dasharray: 1 3; }
</style>
</head>
<body>
<h1>Translation to Slurm</h1>
<ul class="totals">
<li><b class="exact">${page.tally().count(Outcome.EXACT)}</b> exact</li>
<li><b class="approximate">${page.tally().count(Outcome.APPROXIMATE)}</b> approximate</li>
<li><b class="left">${page.tally().count(Outcome.LEFT)}</b> left</li>
<li><b class="refused">${page.tally().count(Outcome.REFUSED)}</b> refused</li>
<li><b>${page.tally().count(Outcome.ALREADY_SLURM)}</b> already Slurm</li>
<li><b>${page.tally().count(Outcome.SKIPPED)}</b> not job scripts</li>
</ul>
<p>An exact script asks Slurm for the same job. An approximate one has warnings that say where it differs. One that is left is unchanged, and needs the old commands. A refused one has errors, and was not translated.</p>

@if(!page.pipelines().isEmpty())
<h2>Pipelines</h2>
<p>A solid arrow means "submits", a dashed one "runs", and a dotted one "names".</p>
<svg width="0" height="0" style="position: absolute"><marker id="head" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="9" markerHeight="9" markerUnits="userSpaceOnUse" orient="auto"><path d="M0 0L8 4L0 8z" fill="#777"/></marker></svg>
@for(var pipeline : page.pipelines())
<details open="${page.pipelines().size() <= 20}">
<summary><b class="${pipeline.verdict().id()}">${pipeline.verdict().id().replace('_', ' ')}</b> <code>${DiagnosticText.visible(pipeline.name())}</code></summary>
<div class="graph"><svg width="${pipeline.width()}" height="${pipeline.height()}" role="img" aria-label="The pipeline's files">
@for(var arrow : pipeline.arrows())
<path class="arrow ${arrow.kind()}" d="${arrow.curve()}"/>
@endfor
@for(var box : pipeline.boxes())
!{Integer anchor = page.anchors().get(box.path());}
<a href="${anchor == null ? null : "#script-" + anchor}"><g class="${box.outcome().id()}"><title>${DiagnosticText.visible(box.path())}: ${box.outcome().id().replace('_', ' ')}</title><rect x="${box.x()}" y="${box.y()}" width="${PipelineGraph.BOX_WIDTH}" height="${PipelineGraph.BOX_HEIGHT}" rx="4"/><text x="${box.x() + 6}" y="${box.y() + 17}">${box.label()}</text></g></a>
@endfor
</svg></div>
@if(pipeline.omitted() > 0)
<p class="more">${pipeline.omitted()} more files are in a JSON report.</p>
@endif
</details>
@endfor
@if(page.tally().pipelines().size() > page.pipelines().size())
<p class="more">${page.tally().pipelines().size() - page.pipelines().size()} more are in a JSON report.</p>
@endif
@endif

<h2>Findings by cause</h2>
@if(page.tally().causes().isEmpty())
<p>There are none.</p>
@endif
@for(var cause : page.tally().causes())
<details>
<summary><b class="${cause.severity().toString()}">${cause.severity().toString()}</b> <code>${cause.code()}</code> in ${cause.files()} ${cause.files() == 1 ? "file" : "files"}. ${cause.meaning()}</summary>
<ul>
@for(var finding : cause.examples())
!{Integer anchor = page.anchors().get(finding.place() instanceof Span span ? span.path() : finding.place().describe());}
<li><a href="${anchor == null ? null : "#script-" + anchor}"><code>${DiagnosticText.visible(finding.place().describe())}</code></a> ${DiagnosticText.visible(finding.message())}</li>
@endfor
@if(cause.findings() > cause.examples().size())
<li class="more">and ${cause.findings() - cause.examples().size()} more, which a JSON report lists</li>
@endif
</ul>
</details>
@endfor

@for(var group : page.scripts().entrySet())
@if(!group.getValue().isEmpty())
<h2>Scripts: <span class="${group.getKey().id()}">${group.getKey().id()}</span></h2>
@for(var script : group.getValue())
<details>
<summary><code>${DiagnosticText.visible(script.path())}</code></summary>
<ul id="script-${page.anchors().get(script.path())}">
@for(var finding : script.findings())
<li><b class="${finding.severity().toString()}">${finding.severity().toString()}</b>${finding.place() instanceof Span span ? ", line " + span.line() : ""}: ${DiagnosticText.visible(finding.message())}. <span class="more">${finding.remedy().orElse("")}</span></li>
@endfor
</ul>
@if(!script.rows().isEmpty())
<table class="diff">
<tr><th class="number">Line</th><th>Before</th><th>After</th></tr>
@for(var row : script.rows())
<tr class="${row.changed() ? "changed" : null}"><td class="number">${row.line() == 0 ? "" : String.valueOf(row.line())}</td><td class="before">${row.before()}</td><td class="after">${row.after()}</td></tr>
@endfor
</table>
@endif
@if(script.omittedRows() > 0)
<p class="more">${script.omittedRows()} more lines are in a JSON report.</p>
@endif
</details>
@endfor
@if(page.tally().count(group.getKey()) > group.getValue().size())
<p class="more">${page.tally().count(group.getKey()) - group.getValue().size()} more are in a JSON report.</p>
@endif
@endif
@endfor
</body>
</html>
