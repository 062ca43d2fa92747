@import java.util.List
@import org.qferry.migration.adoption.Adoption
@import org.qferry.migration.adoption.AdoptionPage
@import org.qferry.migration.rehearse.report.Page
@param AdoptionPage page
!{Adoption adoption = page.adoption();}
!{List<Adoption.Script> scripts = adoption.scripts();}
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Who still uses the old commands</title>
<style>$unsafe{AdoptionPage.style()}
.chart { display: flex; gap: .5rem; height: 11rem; margin: .8rem 2.2rem 2.4rem 0; font-size: .8rem; color: var(--faint); print-color-adjust: exact; }
.scale { display: flex; flex-direction: column; justify-content: space-between; min-width: 3rem; text-align: right; line-height: 0; }
.bars { display: flex; flex: 1; border-block: 1px solid var(--rule); background: linear-gradient(var(--rule), var(--rule)) center / 100% 1px no-repeat; }
.bar { position: relative; display: flex; flex: 1; flex-direction: column-reverse; align-items: center; }
.bar:hover { background: rgb(128 128 128 / 15%); }
.bar i { width: 75%; max-width: 3rem; }
.bar span { position: absolute; top: 102%; white-space: nowrap; }
.part { background: var(--old); }
.rest { background: var(--logged); }
.key { display: inline-block; width: .7rem; height: .7rem; margin: 0 .3rem 0 .8rem; }
h3 small { font-weight: normal; color: var(--faint); }
.number { text-align: right; font-variant-numeric: tabular-nums; }
.day { white-space: nowrap; }
.exact { color: var(--better); } .approximate { color: var(--caution); } .refused { color: var(--worse); }
@media (max-width: 45rem) { .bar span { writing-mode: vertical-rl; } .chart { margin-bottom: 5.5rem; } }
</style>
</head>
<body>
<p class="faint">Who still uses the old commands</p>
<h1>${adoption.headline()}</h1>
@if(!adoption.usages().isEmpty())
@for(AdoptionPage.Plot plot : page.plots())
<div class="plot">
<h3>${plot.title()} <small><i class="key part"></i>${plot.part()}<i class="key rest"></i>${plot.rest()}</small></h3>
<div class="chart" role="img" aria-label="${plot.title()}; the table of weeks has the figures">
<div class="scale"><span>${plot.top()}</span><span>${plot.top() / 2}</span><span>0</span></div>
<div class="bars">
@for(int i = 0; i < plot.bars().size(); i++)
!{AdoptionPage.Bar bar = plot.bars().get(i);}
<div class="bar" title="Week of ${bar.week()}: ${bar.whole()} in all; ${bar.part()} ${plot.part()}"><i class="part" style="height: ${plot.height(bar.part())}"></i><i class="rest" style="height: ${plot.height(bar.whole() - bar.part())}"></i>@if(plot.isLabelled(i))<span>${bar.week()}</span>@endif</div>
@endfor
</div>
</div>
</div>
@endfor
<p class="faint">A week starts on Monday, and the last is not over.</p>
<details><summary>The table of weeks</summary>
<table class="figures">
<tr><th>Week of</th><th>Users</th><th>Submitters</th><th>Calls</th><th>Submissions</th></tr>
@for(Adoption.Sum week : adoption.weeks())
<tr><th>${week.name()}</th><td>${week.users()}</td><td>${week.submitters()}</td><td>${week.calls()}</td><td>${week.submissions()}</td></tr>
@endfor
</table>
</details>

<h2>Users</h2>
<div class="wide"><table>
<tr><th>User</th><th>Last week of use</th><th class="number">Calls</th><th class="number">Submissions</th><th>Commands</th></tr>
@for(Adoption.Sum user : adoption.users())
<tr><td>${user.name()}</td><td class="day">${user.last()}</td><td class="number">${user.calls()}</td><td class="number">${user.submissions()}</td><td><code>${String.join(" ", user.commands())}</code></td></tr>
@endfor
</table></div>

<h2>Commands</h2>
<div class="wide"><table>
<tr><th>Command</th><th>Last week of use</th><th class="number">Calls</th><th class="number">Users</th><th>In Slurm</th></tr>
@for(Adoption.Sum command : adoption.commands())
<tr><td><code>${command.name()}</code></td><td class="day">${command.last()}</td><td class="number">${command.calls()}</td><td class="number">${command.users()}</td><td><code>${Adoption.inSlurm(command.name())}</code></td></tr>
@endfor
</table></div>
@endif

@if(!scripts.isEmpty())
<h2>Scripts</h2>
<p class="faint">With the verdict of <code>qferry translate</code> on each as it was last sent.@if(scripts.size() > Page.MOST_ROWS) These are the latest ${Page.MOST_ROWS} of ${scripts.size()}; adoption.csv has them all.@endif</p>
<div class="wide"><table>
<tr><th>User</th><th>Last week of use</th><th class="number">Sent</th><th>Translates</th><th>Script</th></tr>
@for(Adoption.Script script : Page.shown(scripts))
<tr><td>${script.user()}</td><td class="day">${script.lastWeek().toString()}</td><td class="number">${script.sent()}</td><td class="day ${script.verdict()}">${script.verdict()}</td><td><code>${script.name()}</code><div class="faint">${script.reason()}</div></td></tr>
@endfor
</table></div>
@endif

<details><summary>The servers that counted: ${adoption.servers().size()}</summary>
@for(String server : adoption.servers())
<div><code>${server}</code></div>
@endfor
</details>
</body>
</html>
