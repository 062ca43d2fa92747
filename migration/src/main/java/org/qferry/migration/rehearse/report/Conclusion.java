package org.qferry.migration.rehearse.report;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.qferry.migration.history.History;
import org.qferry.migration.rehearse.figures.Cause;
import org.qferry.migration.rehearse.figures.Fidelity;
import org.qferry.migration.rehearse.figures.LoggedOldNew;
import org.qferry.migration.rehearse.figures.Summary;
import org.qferry.migration.rehearse.figures.WaitTimes;
import org.qferry.model.diagnostic.DiagnosticText;

/** What a rehearsal comes to, in the sentences that the page and the terminal share. */
public record Conclusion(Summary summary) {
  private static final int MOST_CAUSES = 10;
  private static final int MOST_USERS = 5;

  /** A smaller change to a mean wait is noise. */
  private static final long NOTICEABLE_SECONDS = 300;

  public String headline() {
    String all = FigureText.counted(summary.jobsRead(), "job");
    String cut =
        summary.jobsCutShort() == 0
            ? ""
            : " It would cut " + FigureText.number(summary.jobsCutShort()) + " short.";
    return summary.jobsRefused() == 0
        ? "The new configuration would turn away none of " + all + "." + cut
        : "The new configuration would refuse or never start "
            + FigureText.number(summary.jobsRefused())
            + " of "
            + all
            + "."
            + cut;
  }

  public String waits() {
    LoggedOldNew<WaitTimes.Spread> seconds = summary.waits().overall().seconds();
    return summary.waits().overall().jobs() == 0
        ? "No job ran under both policies, so waits cannot be compared."
        : "The mean wait is %s under the new policy, and %s under the old."
                .formatted(
                    FigureText.time(seconds.slurm().mean()), FigureText.time(seconds.old().mean()))
            + preemptions();
  }

  private String preemptions() {
    long slurm = summary.newSite().preemptions();
    long old = summary.oldSite().preemptions();
    return slurm + old == 0
        ? ""
        : " Jobs are preempted %s, against %s."
            .formatted(FigureText.counted(slurm, "time"), FigureText.number(old));
  }

  /** The users who lose most, if by more than five minutes and a tenth. */
  public String losers() {
    List<String> losers =
        summary.waits().byUser().stream()
            .filter(
                user ->
                    user.change() > Math.max(NOTICEABLE_SECONDS, user.seconds().old().mean() / 10))
            .sorted(Comparator.comparing(user -> -user.change()))
            .map(user -> user.name() + " (+" + FigureText.time(user.change()) + ")")
            .toList();
    if (losers.isEmpty()) {
      return "No user waits noticeably longer.";
    }
    return "%s of %s would wait longer%s %s."
        .formatted(
            FigureText.number(losers.size()),
            FigureText.counted(summary.waits().byUser().size(), "user"),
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
            FigureText.time(summary.waits().overall().seconds().old().mean()),
            FigureText.time(summary.waits().overall().seconds().logged().mean()));
  }

  public String inference() {
    Summary.Cluster site = summary.oldSite();
    return "No site was given, so one is inferred from the logs: %s, %s and %s, with no limits."
        .formatted(
            FigureText.counted(site.nodes(), "node"),
            FigureText.counted(site.cpus(), "CPU"),
            FigureText.counted(site.queues(), "queue"));
  }

  public String lines() {
    History.Lines lines = summary.lines();
    return "Read %s: %s, %s, %s repeated, %s blank or comment, %s unreadable."
        .formatted(
            FigureText.counted(lines.total(), "line"),
            FigureText.counted(lines.jobs(), "job"),
            FigureText.counted(lines.otherRecords(), "other record"),
            FigureText.number(lines.repeats()),
            FigureText.number(lines.commentsAndBlanks()),
            FigureText.number(lines.unreadable()));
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
              : " ("
                  + FigureText.number(cause.alsoUnderOld())
                  + " under the old configuration too)";
      text.add("  " + FigureText.harm(cause) + ": " + cause.cause() + old);
      Optional.ofNullable(cause.setting())
          .ifPresent(place -> text.add("    " + place.where() + ": " + place.text()));
    }
    if (summary.causes().size() > MOST_CAUSES) {
      text.add(
          "  and "
              + FigureText.counted(summary.causes().size() - (long) MOST_CAUSES, "more cause"));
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
