package org.qferry.sites.convert.report;

import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.qferry.dialects.Profiles;
import org.qferry.dialects.site.ledger.Fate;
import org.qferry.dialects.site.ledger.Ledger;
import org.qferry.dialects.site.ledger.SiteCode;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.model.Dialect;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.diagnostic.DiagnosticText;
import org.qferry.model.diagnostic.Severity;
import org.qferry.model.site.Site;
import org.qferry.model.site.Written;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Span;
import org.qferry.model.text.English;
import org.qferry.sites.convert.output.NewFile;
import org.qferry.sites.convert.output.Output;

/** What report.html shows. It holds no date, and no path outside the site. */
public final class ConversionReport {
  private static final Set<String> OF_NODES =
      Set.of("node", "mom", "Host", "lshosts", "slurmd -C", "rocks", "NODECFG");
  private static final int LONGEST_EXCERPT = 160;
  private static final Pattern ROUTINE =
      Pattern.compile("(?i)name|queue_name|queue_type|enabled|started|description|acl_.*_enable");

  /** A finding, with the line that it is about. */
  public record Finding(
      String severity, String code, String place, String message, String excerpt, String remedy) {}

  /** One setting, or one attribute of all the nodes for which it met the same fate. */
  public record Row(String lines, String subject, String setting, Verdict verdict) {}

  /** A queue's settings, each with what stands for it in Slurm. */
  public record QueueRow(String queue, String partition, List<Row> settings) {
    public Fate fate() {
      return settings.stream()
          .map(row -> row.verdict().fate())
          .reduce(Fate.CARRIED, (a, b) -> a.compareTo(b) > 0 ? a : b);
    }
  }

  private record Alike(String name, Verdict verdict, int unique) {}

  private final Output out;
  private final List<Diagnostic> findings;
  private final Ledger ledger;

  public ConversionReport(Output out, List<Diagnostic> findings) {
    this.out = out;
    this.findings = findings;
    this.ledger = out.ledger();
  }

  public NewFile html() {
    StringOutput page = new StringOutput();
    TemplateEngine.createPrecompiled(ContentType.Html).render("convert.jte", this, page);
    return NewFile.text("report.html", "what became of each setting", page.toString());
  }

  public NewFile json() {
    return new ReportJson(out, findings, system(), verdict()).file();
  }

  public String title() {
    return out.site()
        .get(Site.CLUSTER_NAME)
        .or(() -> out.site().get(Site.SERVER_NAME))
        .orElse("This site");
  }

  public String system() {
    return Profiles.names(out.site()).sites();
  }

  public Map<Fate, Long> tally() {
    return ledger.tally();
  }

  /** What the report opens with. */
  public String verdict() {
    long errors = findings.stream().filter(Diagnostic::isError).count();
    if (errors > 0) {
      return "Not ready: "
          + English.counted(errors, "error")
          + " in the site's files. Correct them, and convert again.";
    }
    if (out.site().nodes().stream().noneMatch(node -> node.cpus() > 0)) {
      return "Not ready: the files name no node that takes jobs.";
    }
    Map<Audience, List<Finding>> points = decisions();
    points.remove(Audience.NOBODY);
    long all = points.values().stream().mapToLong(List::size).sum();
    return all == 0
        ? "Ready: every setting that bears on jobs is carried over."
        : "Ready once you accept %s, %d of them for every job."
            .formatted(
                English.counted(all, "difference"),
                points.getOrDefault(Audience.EVERYONE, List.of()).size());
  }

  /** Errors are put with what bears on every job, so that they come first. */
  public Map<Audience, List<Finding>> decisions() {
    Map<Origin, Written> settings = new HashMap<>();
    ledger.settings().forEach(setting -> settings.put(setting.place(), setting));
    return findings.stream()
        .filter(found -> found.severity() != Severity.NOTE)
        .sorted(Comparator.comparingInt(ConversionReport::urgency))
        .collect(
            Collectors.groupingBy(
                found ->
                    found.is(SiteCode.ZERO_WEIGHT)
                        ? Audience.NOBODY
                        : Optional.ofNullable(settings.get(found.place()))
                            .filter(setting -> !found.isError())
                            .map(Audience::of)
                            .orElse(Audience.EVERYONE),
                () -> new EnumMap<>(Audience.class),
                Collectors.mapping(this::finding, Collectors.toList())));
  }

  /** None for a Slurm site, whose partitions stay as they are. */
  public List<QueueRow> queues() {
    if (out.site().isWrittenFor(Dialect.SLURM)) {
      return List.of();
    }
    Map<String, List<Row>> byQueue = new HashMap<>();
    for (Written setting : ledger.settings()) {
      Verdict verdict = ledger.verdict(setting);
      boolean isRoutine =
          verdict.fate() == Fate.CARRIED && ROUTINE.matcher(setting.name()).matches();
      if (Audience.of(setting) == Audience.QUEUE || setting.section().equalsIgnoreCase("queue")) {
        if (verdict.fate() != Fate.NOT_APPLICABLE && !isRoutine) {
          byQueue
              .computeIfAbsent(setting.subject(), unused -> new ArrayList<>())
              .add(row(verdict, List.of(setting)));
        }
      }
    }
    return out.site().queues().stream()
        .map(
            queue ->
                new QueueRow(
                    queue.name(),
                    SlurmNames.partition(queue.name()),
                    byQueue.getOrDefault(queue.name(), List.of())))
        .toList();
  }

  /** Mistakes and gaps first, then what was dropped, then what was approximated. */
  private static int urgency(Diagnostic found) {
    if (found.isError()) {
      return 0;
    } else if (found.is(SiteCode.SETTING_DROPPED)) {
      return 2;
    }
    return found.is(SiteCode.SETTING_APPROXIMATED) ? 3 : 1;
  }

  public List<Finding> notes() {
    return findings.stream()
        .filter(found -> found.severity() == Severity.NOTE)
        .map(this::finding)
        .toList();
  }

  public List<String> steps() {
    return out.steps();
  }

  public List<NewFile> files() {
    return out.files();
  }

  public Diagram diagram() {
    return new Diagram(out.site());
  }

  /** By file. The moms' files, of which there may be thousands, are one table. */
  public Map<String, List<Row>> tables() {
    Map<String, Map<Alike, List<Written>>> grouped = new TreeMap<>();
    List<Written> settings = new ArrayList<>(ledger.settings());
    settings.sort(
        Comparator.comparing((Written setting) -> setting.place().path())
            .thenComparingInt(setting -> setting.place().startByte()));
    boolean manyNodes = out.site().nodes().size() > 20;
    int unique = 0;
    for (Written setting : settings) {
      boolean folds = manyNodes && OF_NODES.contains(setting.section());
      grouped
          .computeIfAbsent(
              folds && setting.section().equals("mom")
                  ? "the moms' files"
                  : out.reading().fileOf(setting.place()),
              unused -> new LinkedHashMap<>())
          .computeIfAbsent(
              new Alike(setting.name(), ledger.verdict(setting), folds ? 0 : ++unique),
              unused -> new ArrayList<>())
          .add(setting);
    }
    Map<String, List<Row>> tables = new LinkedHashMap<>();
    grouped.forEach(
        (file, rows) ->
            tables.put(
                file,
                rows.entrySet().stream()
                    .map(row -> row(row.getKey().verdict(), row.getValue()))
                    .toList()));
    return tables;
  }

  private Row row(Verdict verdict, List<Written> settings) {
    Written first = settings.get(0);
    if (settings.size() > 1) {
      return new Row(
          first.place().line() + " and on", settings.size() + " nodes", first.name(), verdict);
    }
    String value =
        first.value().isEmpty() || first.name().equals("name") ? "" : " = " + first.value();
    String subject = first.subject().isEmpty() ? "" : first.section() + " " + first.subject();
    return new Row(
        Integer.toString(first.place().line()),
        subject,
        shortened(Secrets.hiddenIn(first.name() + value)),
        verdict);
  }

  private Finding finding(Diagnostic found) {
    String place =
        out.reading().fileOf(found.place())
            + (found.place() instanceof Span span ? ":" + span.line() : "");
    String excerpt =
        found.place() instanceof Span span
            ? span.lineText()
                .substring(
                    span.lineText().length() > LONGEST_EXCERPT
                        ? Math.min(span.column() - 1, span.lineText().length())
                        : 0)
            : "";
    return new Finding(
        found.severity().toString(),
        found.code(),
        place,
        DiagnosticText.visible(found.message()),
        shortened(Secrets.hiddenIn(excerpt.strip())),
        found.remedy().orElse(""));
  }

  private static String shortened(String text) {
    return DiagnosticText.visible(
        text.length() <= LONGEST_EXCERPT ? text : text.substring(0, LONGEST_EXCERPT) + "...");
  }
}
