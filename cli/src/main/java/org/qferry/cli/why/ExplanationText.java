package org.qferry.cli.why;

import static java.util.stream.Collectors.joining;

import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.qferry.grammars.hostlist.HostLists;
import org.qferry.model.JobId;
import org.qferry.model.job.Allocation;
import org.qferry.model.job.Forecast;
import org.qferry.model.quantity.Memory;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Span;
import org.qferry.model.why.Explanation;
import org.qferry.model.why.Explanation.Cause;
import org.qferry.model.why.Explanation.RuledOut;
import org.qferry.model.why.Explanation.Statement;
import org.qferry.scheduler.demand.Amounts;

/** Words an {@link Explanation} for people. */
public final class ExplanationText {
  private static final int MOST_GROUPS = 8;
  private static final int MOST_JOBS = 6;
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss", Locale.ROOT);

  private final StringBuilder text = new StringBuilder();
  private final ZoneId zone;

  private ExplanationText(ZoneId zone) {
    this.zone = zone;
  }

  /**
   * The warnings are not part of it: they go to stderr.
   *
   * @param subject as in {@code Job 12} or {@code job.sh}
   */
  public static String of(String subject, Explanation explanation, ZoneId zone) {
    ExplanationText page = new ExplanationText(zone);
    page.line(0, subject + " " + verdict(explanation.outlook()));
    explanation.causes().forEach(page::cause);
    explanation.forecast().ifPresent(forecast -> page.forecast(explanation.outlook(), forecast));
    page.remedies(explanation);
    return page.text.toString();
  }

  /** 0 if nothing is in the job's way, 1 if something is. */
  public static int exitStatus(Explanation explanation) {
    return switch (explanation.outlook()) {
      case WOULD_START, RUNNING, FINISHED -> 0;
      case NOT_NOW, NEVER, REFUSED -> 1;
    };
  }

  private static String verdict(Explanation.Outlook outlook) {
    return switch (outlook) {
      case WOULD_START -> "can run.";
      case RUNNING -> "is running.";
      case FINISHED -> "has finished.";
      case NOT_NOW -> "can run, but not now.";
      case NEVER -> "is taken by the site, but can never run as it stands.";
      case REFUSED -> "would be refused.";
    };
  }

  private void cause(Cause cause) {
    line(0, "");
    // The requirements below give their own origins, which need not be said twice.
    List<String> below =
        cause.nodes().stream()
            .flatMap(group -> group.wanted().from().stream())
            .map(ExplanationText::origin)
            .toList();
    List<Origin> own =
        cause.what().from().stream().filter(origin -> !below.contains(origin(origin))).toList();
    statement(0, "", new Statement(sentence(cause.what().text()), own));
    Map<Statement, List<RuledOut>> byRequirement =
        cause.nodes().stream()
            .collect(
                Collectors.groupingBy(RuledOut::wanted, LinkedHashMap::new, Collectors.toList()));
    byRequirement.forEach(this::requirement);
    cause.notes().forEach(note -> statement(1, "Note: ", note));
  }

  private void requirement(Statement wanted, List<RuledOut> groups) {
    statement(1, "Needs ", wanted);
    for (RuledOut group : groups.subList(0, Math.min(groups.size(), MOST_GROUPS))) {
      line(
          2,
          "%s %s %s (%s%s)"
              .formatted(
                  HostLists.compress(group.nodes()),
                  group.nodes().size() == 1 ? "has" : "have",
                  group.found(),
                  group.forGood() ? "never" : "not now",
                  holders(group.heldBy())));
    }
    long others = groups.stream().skip(MOST_GROUPS).mapToLong(group -> group.nodes().size()).sum();
    if (others > 0) {
      line(2, "and " + Amounts.of(others, "more node"));
    }
  }

  private static String holders(List<JobId> jobs) {
    if (jobs.isEmpty()) {
      return "";
    }
    String more = jobs.size() > MOST_JOBS ? " and " + (jobs.size() - MOST_JOBS) + " more" : "";
    return jobs.stream()
        .limit(MOST_JOBS)
        .map(JobId::toString)
        .collect(joining(", ", jobs.size() == 1 ? ": held by job " : ": held by jobs ", more));
  }

  private void forecast(Explanation.Outlook outlook, Forecast forecast) {
    Allocation allocation = forecast.allocation();
    long gpus = allocation.nodes().stream().mapToLong(share -> share.gpus().size()).sum();
    Memory memory = allocation.memory();
    String what =
        Amounts.of(allocation.cpus(), "CPU")
            + (memory.bytes() > 0 ? ", " + Amounts.of(memory) : "")
            + (gpus > 0 ? ", " + Amounts.of(gpus, "GPU") : "");
    String where =
        "in queue %s on %s (%s)"
            .formatted(forecast.queue(), HostLists.compress(allocation.nodeNames()), what);
    Optional<String> when = forecast.start().map(start -> TIME.format(start.atZone(zone)));
    line(0, "");
    line(
        0,
        switch (outlook) {
          case WOULD_START -> "It would start " + where + ".";
          case RUNNING, FINISHED -> "It started at " + when.orElse("") + ", " + where + ".";
          default ->
              when.map(
                      time ->
                          "If every job uses all its time, it starts at "
                              + time
                              + ", "
                              + where
                              + ".")
                  .orElse(
                      "When it starts cannot be told from the time limits of the jobs ahead of it.");
        });
  }

  private void remedies(Explanation explanation) {
    String lead =
        explanation.outlook() == Explanation.Outlook.NOT_NOW
            ? "To start now: "
            : "Smallest change: ";
    if (!explanation.remedies().isEmpty()) {
      line(0, "");
    }
    for (Explanation.Remedy remedy : explanation.remedies()) {
      for (Statement change : remedy.changes()) {
        statement(0, lead, change);
        lead = "and: ";
      }
      lead = "Or: ";
    }
  }

  private void statement(int depth, String lead, Statement statement) {
    line(depth, lead + statement.text());
    statement.from().stream()
        .map(ExplanationText::origin)
        .distinct()
        .forEach(origin -> line(depth + 1, "from " + origin));
  }

  private static String origin(Origin origin) {
    return origin instanceof Span span
        ? span.path() + ":" + span.line() + ": " + span.lineText().strip()
        : origin.describe();
  }

  private static String sentence(String text) {
    return Character.toUpperCase(text.charAt(0)) + text.substring(1) + ".";
  }

  /** A script's line or a queue's name could hold a terminal's control codes. */
  private void line(int depth, String line) {
    text.append("  ".repeat(depth)).append(line.replaceAll("\\p{Cntrl}", " ")).append('\n');
  }
}
