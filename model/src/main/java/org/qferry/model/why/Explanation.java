package org.qferry.model.why;

import java.util.List;
import java.util.Optional;
import org.qferry.model.JobId;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.job.Forecast;
import org.qferry.model.job.Refusal;
import org.qferry.model.source.Origin;

/**
 * What stands between a job and its start.
 *
 * @param causes one for each thing that holds it back, or for each queue that it may run in
 * @param remedies the smallest first. Each has been tried, and is enough by itself.
 * @param forecast where it runs or would run, if that is known
 * @param warnings whatever is not done exactly as the job asked
 */
public record Explanation(
    Outlook outlook,
    List<Cause> causes,
    List<Remedy> remedies,
    Optional<Forecast> forecast,
    List<Diagnostic> warnings) {
  public Explanation {
    causes = List.copyOf(causes);
    remedies = List.copyOf(remedies);
    warnings = List.copyOf(warnings);
  }

  /** What is to become of the job. */
  public enum Outlook {
    /** It has not been submitted, and nothing is in its way. */
    WOULD_START,
    RUNNING,
    FINISHED,
    NOT_NOW,
    /** The site takes it, but it waits until it or the site is changed. */
    NEVER,
    REFUSED
  }

  /** A fact in plain words, and the settings that it follows from. */
  public record Statement(String text, List<Origin> from) {
    public Statement {
      from = from.stream().distinct().toList();
    }

    public static Statement of(String text) {
      return new Statement(text, List.of());
    }
  }

  /**
   * @param notes what makes the numbers other than a user would expect
   */
  public record Cause(Statement what, List<RuledOut> nodes, List<Statement> notes) {
    public Cause {
      nodes = List.copyOf(nodes);
      notes = List.copyOf(notes);
    }

    public static Cause of(String text, List<Origin> from) {
      return new Cause(new Statement(text, from), List.of(), List.of());
    }
  }

  /**
   * Nodes that one requirement rules out.
   *
   * @param found what each of them has instead
   * @param forGood they would not do even if they were idle
   * @param heldBy the jobs that are running on them, if it is not for good
   */
  public record RuledOut(
      List<String> nodes,
      Refusal.CannotFit.Need need,
      Statement wanted,
      String found,
      boolean forGood,
      List<JobId> heldBy) {}

  /** Changes that together would let the job run. */
  public record Remedy(List<Statement> changes) {}
}
