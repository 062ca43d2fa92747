@import java.util.List
@import org.qferry.cli.rehearse.figures.Waits
@import org.qferry.cli.rehearse.report.Page
@import org.qferry.cli.rehearse.report.Words
@param String title
@param String key
@param List<Waits.Group> groups
<h3>By ${title}</h3>
<div class="plot" data-waits="${key}"></div>
<details>
  <summary>The figures for each ${title}</summary>
  <div class="wide"><table class="figures">
    <tr><th rowspan="2"></th><th rowspan="2">Jobs</th><th colspan="4">Mean</th><th colspan="3">Median</th><th colspan="3">Nine in ten within</th></tr>
    <tr><th>Logged</th><th>Old</th><th>New</th><th>Change</th><th>Logged</th><th>Old</th><th>New</th><th>Logged</th><th>Old</th><th>New</th></tr>
    @for(Waits.Group group : Page.shown(groups))
    <tr>
      <th>${group.name()}</th><td>${Words.number(group.jobs())}</td>
      @for(Waits.Spread spread : group.seconds().inOrder())<td>${Words.time(spread.mean())}</td>@endfor
      <td class="${group.change() > 0 ? "worse" : "better"}">${Words.change(group.change())}</td>
      @for(Waits.Spread spread : group.seconds().inOrder())<td>${Words.time(spread.median())}</td>@endfor
      @for(Waits.Spread spread : group.seconds().inOrder())<td>${Words.time(spread.p90())}</td>@endfor
    </tr>
    @endfor
  </table></div>
  @template.rehearse.more(rows = groups.size())
</details>
