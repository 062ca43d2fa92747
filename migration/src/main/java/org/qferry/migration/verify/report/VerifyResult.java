package org.qferry.migration.verify.report;

import java.util.List;
import org.qferry.migration.verify.check.Difference;
import org.qferry.model.text.English;

/**
 * What a verification has found.
 *
 * @param differences those that convert does not announce come first
 * @param untried what it cannot vouch for, in sentences
 */
public record VerifyResult(
    String slurmVersion, Counts counts, List<Difference> differences, List<String> untried) {
  /**
   * @param jobs how often Slurm was shown one
   * @param settingsAnnounced those that convert approximates or drops
   */
  public record Counts(
      int jobs, int users, int kindsOfUser, int queues, int nodes, long settingsAnnounced) {}

  public List<Difference> differences(boolean announced) {
    return differences.stream().filter(it -> it.announcement().isPresent() == announced).toList();
  }

  /** 0 with no difference, 1 with only announced ones, 2 with any other. */
  public int exitStatus() {
    return differences.isEmpty() ? 0 : differences(false).isEmpty() ? 1 : 2;
  }

  public String verdict() {
    int announced = differences(true).size();
    return switch (exitStatus()) {
      case 0 -> "Slurm does as the old site did with every job tried.";
      case 1 ->
          "Slurm does as the old site did, but for "
              + English.counted(announced, "difference")
              + " that convert announces.";
      default ->
          "Do not cut over yet: "
              + English.counted(differences.size() - announced, "difference")
              + " that convert does not announce"
              + (announced == 0 ? "." : ", and " + announced + " that it does.");
    };
  }

  public String extent() {
    return "Tried %s on Slurm %s: %s, %s, and %s of %s."
        .formatted(
            English.counted(counts.jobs(), "job"),
            slurmVersion,
            English.counted(counts.queues(), "queue"),
            English.counted(counts.nodes(), "node"),
            English.counted(counts.users(), "user"),
            English.counted(counts.kindsOfUser(), "kind"));
  }
}
