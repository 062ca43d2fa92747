@import org.qferry.migration.rehearse.report.Page
@import org.qferry.migration.rehearse.report.FigureText
@param int rows
@if(rows > Page.MOST_ROWS)<p class="faint">summary.json has ${FigureText.number(rows - Page.MOST_ROWS)} more.</p>@endif
