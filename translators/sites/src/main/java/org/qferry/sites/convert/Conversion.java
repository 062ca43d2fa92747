package org.qferry.sites.convert;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.qferry.dialects.SiteReading;
import org.qferry.dialects.site.ledger.Fate;
import org.qferry.dialects.site.ledger.Ledger;
import org.qferry.dialects.site.ledger.SiteCode;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.slurm.site.SlurmSite;
import org.qferry.model.Dialect;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.site.Written;
import org.qferry.sites.convert.output.NewFile;
import org.qferry.sites.convert.output.Output;
import org.qferry.sites.convert.output.Release;
import org.qferry.sites.convert.report.ConversionReport;
import org.qferry.sites.convert.slurm.SlurmWriter;
import org.qferry.sites.convert.upgrade.Upgrade;
import org.qferry.sites.doctor.SiteChecks;

/**
 * A site as the files of a Slurm cluster. The same input gives the same bytes.
 *
 * @param files none, if the input was not a site
 * @param steps what the admin is to do with them, in order
 * @param ledger the fate of every setting of the input
 */
public record Conversion(
    List<NewFile> files, List<Diagnostic> findings, List<String> steps, Ledger ledger) {
  public static Conversion of(SiteReading reading) {
    return of(reading, Release.OLDEST);
  }

  public static Conversion of(SiteReading reading, Release release) {
    if (!reading.isSite()) {
      return new Conversion(List.of(), reading.diagnostics(), List.of(), reading.ledger());
    }
    Output out = new Output(reading, release);
    if (SlurmSite.mainFiles(reading.files()).isEmpty()
        || reading.site().dialect().orElseThrow() != Dialect.SLURM) {
      SlurmWriter.write(out);
    } else {
      Upgrade.write(out);
    }
    List<Diagnostic> findings = new ArrayList<>(out.ledger().diagnostics());
    findings.addAll(SiteChecks.lasting(reading.site()));
    findings.addAll(losses(out.ledger()));
    ConversionReport report = new ConversionReport(out, SiteChecks.inOrder(findings));
    List<NewFile> files = new ArrayList<>(out.files());
    files.addAll(List.of(report.html(), report.json()));
    return new Conversion(
        List.copyOf(files), SiteChecks.inOrder(findings), out.steps(), out.ledger());
  }

  /** How many settings met each fate. */
  public Map<Fate, Long> tally() {
    return ledger.tally();
  }

  /** One warning for each way of being approximated or dropped, however many settings share it. */
  private static List<Diagnostic> losses(Ledger ledger) {
    Set<String> said =
        ledger.diagnostics().stream().map(Diagnostic::message).collect(Collectors.toSet());
    Map<Verdict, List<Written>> alike = new LinkedHashMap<>();
    for (Written setting : ledger.settings()) {
      Verdict verdict = ledger.verdict(setting);
      if (verdict.fate().compareTo(Fate.CARRIED) > 0 && !said.contains(verdict.text())) {
        alike.computeIfAbsent(verdict, unused -> new ArrayList<>()).add(setting);
      }
    }
    return alike.entrySet().stream()
        .map(group -> warning(group.getKey(), group.getValue()))
        .toList();
  }

  private static Diagnostic warning(Verdict verdict, List<Written> settings) {
    boolean approximated = verdict.fate() == Fate.APPROXIMATED;
    Written first = settings.get(0);
    String subject =
        (first.name().equals("name") ? first.section() + " " + first.subject() : first.name())
            + (settings.size() == 1 ? " is " : " and " + (settings.size() - 1) + " more are ");
    Diagnostic warning =
        (approximated ? SiteCode.SETTING_APPROXIMATED : SiteCode.SETTING_DROPPED)
            .warning(
                settings.get(0).place(),
                subject + (approximated ? "approximated: " : "dropped: ") + verdict.text());
    return verdict.remedy().map(warning::withRemedy).orElse(warning);
  }
}
