@import java.util.List
@import org.qferry.migration.rehearse.figures.Cause
@import org.qferry.migration.rehearse.report.Page
@import org.qferry.migration.rehearse.report.FigureText
@param List<Cause> causes
@param boolean ofNew
@for(Cause cause : Page.shown(causes))
<div class="cause" data-kind="${cause.kind()}">
  <p><b>${FigureText.harm(cause)}:</b> ${cause.cause()}.</p>
  @if(cause.setting() != null)
  <p class="faint">The line to change is <code>${cause.setting().where()}</code></p>
  <pre>${cause.setting().text()}</pre>
  @else
  <p class="faint">No one line is to blame: add what is missing, or have the jobs changed.</p>
  @endif
  @if(ofNew && cause.alsoUnderOld() > 0)
  <p class="faint">The old configuration does the same to ${FigureText.number(cause.alsoUnderOld())} of them, so it has changed since they ran.</p>
  @endif
  <details>
    <summary>Jobs of ${FigureText.names(cause.users())}</summary>
    <table>
      <tr><th>Job</th><th>User</th><th>Why</th></tr>
      @for(Cause.Example example : cause.examples())
      <tr><td>${example.job()}</td><td>${example.user()}</td><td>${example.detail()}</td></tr>
      @endfor
    </table>
    @if(cause.jobs() > cause.examples().size())<p class="faint">jobs.csv has all ${FigureText.number(cause.jobs())}.</p>@endif
  </details>
</div>
@endfor
@template.rehearse.more(rows = causes.size())
