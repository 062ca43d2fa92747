@import org.qferry.cli.rehearse.report.Page
@import org.qferry.cli.rehearse.report.Words
@param int rows
@if(rows > Page.MOST_ROWS)<p class="faint">summary.json has ${Words.number(rows - Page.MOST_ROWS)} more.</p>@endif
