package org.qferry.cli.rehearse.report;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.qferry.cli.rehearse.figures.Cause;
import org.qferry.cli.rehearse.figures.Fidelity;
import org.qferry.cli.rehearse.figures.Summary;
import org.qferry.cli.rehearse.figures.Three;
import org.qferry.cli.rehearse.figures.Waits;
import org.qferry.model.diagnostic.DiagnosticText;
import org.qferry.translators.accounting.History;

/** What a rehearsal comes to, in the sentences that the page and the terminal share. */
public record Verdict(Summary summary) {
  private static final int MOST_CAUSES = 10;
  private static final int MOST_USERS = 5;

  /** A smaller change to a mean wait is noise. */
  private static final long NOTICEABLE_SECONDS = 300;

  public String headline() {
    String all = Words.counted(summary.jobsRead(), "job");
    String cut =
        summary.jobsCutShort() == 0
            ? ""
            : " It would cut " + Words.number(summary.jobsCutShort()) + " short.";
    return summary.jobsRefused() == 0
        ? "The new configuration would turn away none of " + all + "." + cut
        : "The new configuration would refuse or never start "
            + Words.number(summary.jobsRefused())
            + " of "
            + all
            + "."
            + cut;
  }

  public String waits() {
    Three<Waits.Spread> seconds = summary.waits().overall().seconds();
    return summary.waits().overall().jobs() == 0
        ? "No job ran under both policies, so waits cannot be compared."
        : "The mean wait is %s under the new policy, and %s under the old."
            .formatted(Words.time(seconds.slurm().mean()), Words.time(seconds.old().mean()));
  }

  /** The users who lose most, if by more than five minutes and a tenth. */
  public String losers() {
    List<String> losers =
        summary.waits().byUser().stream()
            .filter(
                user ->
                    user.change() > Math.max(NOTICEABLE_SECONDS, user.seconds().old().mean() / 10))
            .sorted(Comparator.comparing(user -> -user.change()))
            .map(user -> user.name() + " (+" + Words.time(user.change()) + ")")
            .toList();
    if (losers.isEmpty()) {
      return "No user waits noticeably longer.";
    }
    return "%s of %s would wait longer%s %s."
        .formatted(
            Words.number(losers.size()),
            Words.counted(summary.waits().byUser().size(), "user"),
            losers.size() > MOST_USERS ? ", most of all" : ":",
            losers.stream().limit(MOST_USERS).collect(joining(", ")));
  }

  public String trust() {
    Fidelity fidelity = summary.fidelity();
    String grade =
        switch (fidelity.grade()) {
          case CLOSE -> "comes close to the log";
          case ROUGH -> "follows the log only roughly";
          case FAR -> "is far from the log";
        };
    return "The replay under the old policy %s: %s%% of waits agree to within ten minutes or a quarter, and the mean is %s against %s."
        .formatted(
            grade,
            fidelity.waitsAgreePercent(),
            Words.time(summary.waits().overall().seconds().old().mean()),
            Words.time(summary.waits().overall().seconds().logged().mean()));
  }

  public String inference() {
    Summary.Cluster site = summary.oldSite();
    return "No site was given, so one is inferred from the logs: %s, %s and %s, with no limits."
        .formatted(
            Words.counted(site.nodes(), "node"),
            Words.counted(site.cpus(), "CPU"),
            Words.counted(site.queues(), "queue"));
  }

  public String lines() {
    History.Lines lines = summary.lines();
    return "Read %s: %s, %s, %s repeated, %s blank or comment, %s unreadable."
        .formatted(
            Words.counted(lines.total(), "line"),
            Words.counted(lines.jobs(), "job"),
            Words.counted(lines.otherRecords(), "other record"),
            Words.number(lines.repeats()),
            Words.number(lines.commentsAndBlanks()),
            Words.number(lines.unreadable()));
  }

  /** For a terminal. */
  public String text(Path directory) {
    List<String> text = new ArrayList<>(List.of(lines()));
    if (summary.siteInferred()) {
      text.add(inference());
    }
    text.addAll(List.of("", headline()));
    for (Cause cause : summary.causes().stream().limit(MOST_CAUSES).toList()) {
      String old =
          cause.alsoUnderOld() == 0
              ? ""
              : " (" + Words.number(cause.alsoUnderOld()) + " under the old configuration too)";
      text.add("  " + Words.harm(cause) + ": " + cause.cause() + old);
      Optional.ofNullable(cause.setting())
          .ifPresent(place -> text.add("    " + place.where() + ": " + place.text()));
    }
    if (summary.causes().size() > MOST_CAUSES) {
      text.add(
          "  and " + Words.counted(summary.causes().size() - (long) MOST_CAUSES, "more cause"));
    }
    text.addAll(
        List.of(
            "",
            waits(),
            losers(),
            trust(),
            "Open "
                + directory.resolve("report.html")
                + " for the plots, and for what is not modelled."));
    return text.stream().map(DiagnosticText::visible).collect(joining("\n", "", "\n"));
  }
}
