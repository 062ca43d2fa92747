@import java.util.List
@import org.qferry.migration.verify.check.Difference
@import org.qferry.migration.verify.report.VerifyReport
@import org.qferry.migration.verify.report.VerifyResult
@param VerifyResult result
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Verification of the move to Slurm</title>
<style>$unsafe{VerifyReport.style()}
.notice h3, .cause h3 { margin-top: .2rem; }
th, td { border: 0; padding: .1rem .6rem .1rem 0; vertical-align: baseline; }
th { width: 4.5rem; color: var(--faint); font-weight: normal; white-space: nowrap; }
</style>
</head>
<body>
<p class="faint">Verification of the move to Slurm</p>
<h1 class="${List.of("better", "", "worse").get(result.exitStatus())}">${result.verdict()}</h1>
<p>${result.extent()} <a href="#untried">What was not tried</a></p>
@for(boolean announced : List.of(false, true))
@if(!result.differences(announced).isEmpty())
<h2>${announced ? "Announced by convert" : "To mend before the cut-over"}</h2>
@for(Difference difference : result.differences(announced))
<div class="${announced ? "notice" : "cause"}">
<h3>${VerifyReport.title(difference)}</h3>
<table>
@for(var row : VerifyReport.rows(difference))
<tr><th>${row.getKey()}</th><td>@if(List.of("old site", "Slurm", "convert", "users").contains(row.getKey()))${row.getValue()}@else<code>${row.getValue()}</code>@endif</td></tr>
@endfor
</table>
</div>
@endfor
@endif
@endfor
<h2 id="untried">Not tried</h2>
<ul>
@for(String what : result.untried())
<li>${what}</li>
@endfor
</ul>
@if(result.counts().settingsAnnounced() > 0)
<p>Settings that convert approximates or drops: ${result.counts().settingsAnnounced()}. Its own report lists them all, also those that no job here shows.</p>
@endif
</body>
</html>
