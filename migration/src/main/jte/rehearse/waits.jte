@import java.util.List
@import org.qferry.migration.rehearse.figures.WaitTimes
@import org.qferry.migration.rehearse.report.Page
@import org.qferry.migration.rehearse.report.FigureText
@param String title
@param String key
@param List<WaitTimes.Group> groups
<h3>By ${title}</h3>
<div class="plot" data-waits="${key}"></div>
<details>
  <summary>The figures for each ${title}</summary>
  <div class="wide"><table class="figures">
    <tr><th rowspan="2"></th><th rowspan="2">Jobs</th><th colspan="4">Mean</th><th colspan="3">Median</th><th colspan="3">Nine in ten within</th></tr>
    <tr><th>Logged</th><th>Old</th><th>New</th><th>Change</th><th>Logged</th><th>Old</th><th>New</th><th>Logged</th><th>Old</th><th>New</th></tr>
    @for(WaitTimes.Group group : Page.shown(groups))
    <tr>
      <th>${group.name()}</th><td>${FigureText.number(group.jobs())}</td>
      @for(WaitTimes.Spread spread : group.seconds().inOrder())<td>${FigureText.time(spread.mean())}</td>@endfor
      <td class="${group.change() > 0 ? "worse" : "better"}">${FigureText.change(group.change())}</td>
      @for(WaitTimes.Spread spread : group.seconds().inOrder())<td>${FigureText.time(spread.median())}</td>@endfor
      @for(WaitTimes.Spread spread : group.seconds().inOrder())<td>${FigureText.time(spread.p90())}</td>@endfor
    </tr>
    @endfor
  </table></div>
  @template.rehearse.more(rows = groups.size())
</details>
