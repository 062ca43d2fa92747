@import java.util.List
@import org.qferry.migration.rehearse.figures.Gap
@import org.qferry.migration.rehearse.figures.Summary
@import org.qferry.migration.rehearse.figures.WaitTimes
@import org.qferry.migration.rehearse.report.Page
@import org.qferry.migration.rehearse.report.FigureText
@param Page page
!{Summary summary = page.summary();}
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>Rehearsal of the move to Slurm</title>
<style>$unsafe{page.style()}</style>
</head>
<body data-figures="${page.json()}">
<p class="faint">Rehearsal of the move to Slurm, on the jobs of ${summary.from().substring(0, 10)} to ${summary.to().substring(0, 10)}</p>
<h1 class="${summary.causes().isEmpty() ? "better" : "worse"}">${page.verdict().headline()}</h1>
@if(summary.siteInferred())
<p class="notice">${page.verdict().inference()} Its files are in <code>inferred-site</code>: correct them, and give them with <code>--site</code>.</p>
@endif
@if(summary.lines().unreadable() > 0)
<p class="notice"><a href="#input">${FigureText.counted(summary.lines().unreadable(), "line")} of the logs</a> could not be read. The rest is replayed.</p>
@endif
@template.rehearse.causes(causes = summary.causes(), ofNew = true)
<p>${page.verdict().waits()} ${page.verdict().losers()}</p>
<p>${page.verdict().trust()} <a href="#trust">How far to trust it</a></p>
<div class="wide"><table class="figures">
  <tr><th></th><th>As logged</th><th>Old policy</th><th>New policy</th></tr>
  <tr><th>Utilisation</th>@for(double percent : summary.utilisationPercent().inOrder())<td>${percent}%</td>@endfor</tr>
  <tr><th>Mean wait</th>@for(WaitTimes.Spread spread : summary.waits().overall().seconds().inOrder())<td>${FigureText.time(spread.mean())}</td>@endfor</tr>
  <tr><th>Median wait</th>@for(WaitTimes.Spread spread : summary.waits().overall().seconds().inOrder())<td>${FigureText.time(spread.median())}</td>@endfor</tr>
  <tr><th>Nine in ten start within</th>@for(WaitTimes.Spread spread : summary.waits().overall().seconds().inOrder())<td>${FigureText.time(spread.p90())}</td>@endfor</tr>
</table></div>
<noscript><p class="notice">The plots need JavaScript. The tables have the waits without it.</p></noscript>

<h2>Over time</h2>
<p class="faint">Times are in UTC. Drag across a plot to zoom, and double-click to go back.</p>
<h3>Utilisation</h3>
<div class="plot" id="utilisation"></div>
<h3>Jobs waiting</h3>
<div class="plot" id="queue-length"></div>

<h2>Waits</h2>
<p class="faint">Of the ${FigureText.counted(summary.waits().overall().jobs(), "job")} that ran in the log and under both policies, from when each became eligible.
<label>Plot <select id="measure"><option value="mean">the mean</option><option value="median">the median</option><option value="p90">what nine in ten stay within</option></select></label></p>
@template.rehearse.waits(title = "queue", key = "by_queue", groups = summary.waits().byQueue())
@template.rehearse.waits(title = "user", key = "by_user", groups = summary.waits().byUser())
@template.rehearse.waits(title = "job size", key = "by_size", groups = summary.waits().bySize())

<h2 id="trust">How far to trust it</h2>
<p>${page.verdict().trust()} For half the jobs the two waits differ by at most ${FigureText.time(summary.fidelity().waitErrorSeconds().median())},
and for nine in ten by at most ${FigureText.time(summary.fidelity().waitErrorSeconds().p90())}.
The two curves of utilisation lie ${summary.fidelity().utilisationErrorPoints()} percentage points apart on average.
A difference between the two policies means little unless it is larger than that between the old policy and the log.
Whether a job is refused for its size does not depend on this.</p>
<h3>Jobs that had started after a wait of</h3>
<div class="plot" id="started"></div>
@if(!summary.oldCauses().isEmpty())
<h3>Jobs that ran, and that the old configuration does not account for</h3>
@template.rehearse.causes(causes = summary.oldCauses(), ofNew = false)
@endif

<h2>Not modelled</h2>
@for(Gap.Area area : Gap.Area.values())
  !{List<Gap> gaps = page.gaps(area);}
  @if(!gaps.isEmpty())
<h3>${area.heading()}</h3>
<ul>
    @for(Gap gap : Page.shown(gaps))
  <li>${gap.what()}@if(gap.jobs() != null) <span class="faint">(${FigureText.counted(gap.jobs(), "job")})</span>@endif @if(gap.setting() != null)<code class="faint" title="${gap.setting().text()}">${gap.setting().where()}</code>@endif</li>
    @endfor
</ul>
@template.rehearse.more(rows = gaps.size())
  @endif
@endfor

<h2 id="input">Input</h2>
<div class="wide"><table>
  <tr><th>Configuration</th><th>Files</th><th>Nodes</th><th>CPUs</th><th>Queues</th></tr>
  <tr><th>Old</th><td>${summary.oldSite().name()}</td><td>${FigureText.number(summary.oldSite().nodes())}</td><td>${FigureText.number(summary.oldSite().cpus())}</td><td>${summary.oldSite().queues()}</td></tr>
  <tr><th>New</th><td>${summary.newSite().name()}</td><td>${FigureText.number(summary.newSite().nodes())}</td><td>${FigureText.number(summary.newSite().cpus())}</td><td>${summary.newSite().queues()}</td></tr>
</table></div>
<p>${page.verdict().lines()}</p>
<ul>
@for(Summary.Unreadable line : Page.shown(summary.unreadable()))
  <li>@if(line.place() != null)<code>${line.place().where()}</code>@endif ${line.cause()}</li>
@endfor
</ul>
@template.rehearse.more(rows = summary.unreadable().size())
<script>$unsafe{page.script()}</script>
</body>
</html>
