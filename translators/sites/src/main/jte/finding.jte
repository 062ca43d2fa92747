@import org.qferry.sites.convert.report.ConversionReport
@param ConversionReport.Finding finding
<div class="finding ${finding.severity()} ${finding.code()}">
<p><b>${finding.message()}</b></p>
@if(!finding.excerpt().isEmpty())
<pre><span class="faint">${finding.place()}</span>  ${finding.excerpt()}</pre>
@elseif(!finding.place().equals("."))
<pre class="faint">${finding.place()}</pre>
@endif
@if(!finding.remedy().isEmpty())
<p>${finding.remedy()}</p>
@endif
</div>
