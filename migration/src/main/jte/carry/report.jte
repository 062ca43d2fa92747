@import org.qferry.migration.carry.CarryResult
@import org.qferry.migration.carry.Outcome
@import org.qferry.migration.verify.report.VerifyReport
@import org.qferry.model.text.English
@param CarryResult result
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>The move of the queue</title>
<style>$unsafe{VerifyReport.style()}
th, td { text-align: left; vertical-align: baseline; }
</style>
</head>
<body>
<p class="faint">The move of the queue</p>
<h1 class="${result.exitStatus() == 0 ? "better" : "worse"}">${result.verdict()}</h1>
@for(String step : result.nextSteps())
<p>${step}.</p>
@endfor
@for(String warning : result.warnings())
<p class="cause">${English.capitalised(warning)}.</p>
@endfor
@if(!result.siteChanges().isEmpty())
<ul>
@for(String change : result.siteChanges())
<li>${English.capitalised(change)}.</li>
@endfor
</ul>
@endif
@for(Outcome.Result kind : Outcome.Result.values())
@if(result.count(kind) > 0)
<h2>${English.capitalised(kind.toString())}: ${result.count(kind)}</h2>
<table>
<tr><th>Job</th><th>Owner</th><th>Name</th><th>Queue</th><th>Detail</th></tr>
@for(CarryResult.Row row : result.rows(kind))
<tr><td><code>${row.ids()}</code></td><td>${row.first().owner()}</td><td>${row.first().name()}</td><td>${row.first().queue()}</td><td>${row.first().detail()}</td></tr>
@endfor
</table>
@endif
@endfor
</body>
</html>
