package org.qferry;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.SortedSet;
import org.junit.jupiter.api.Test;
import org.qferry.cluster.format.StoredFormat;
import org.qferry.local.store.Commit;
import org.qferry.local.store.JobStore;
import org.qferry.model.cluster.Moment;
import org.qferry.model.job.Submission;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.text.ClassResource;
import org.qferry.slurm.log.LogWriter;
import org.qferry.slurm.record.Entry;

/**
 * What a release has stored, every later one must read. {@code released-names.txt} has the names
 * that releases have written. When one is made, add the lines of {@link #names()} that the file
 * lacks.
 */
class StoredNamesTest {
  private static SortedSet<String> names() throws ClassNotFoundException {
    StoredFormat format =
        new StoredFormat(
            ClassResource.read(JobStore.class, "stored.txt").text()
                + ClassResource.read(Entry.class, "stored.txt").text()
                + ClassResource.read(LogWriter.class, "stored.txt").text());
    return format.describe(
        Submission.class,
        Moment.class,
        Scope.class,
        Commit.Amendments.class,
        Class.forName("org.qferry.local.store.Loading$Progress"),
        Entry.class,
        Class.forName("org.qferry.slurm.log.LogState"));
  }

  /** What keeps a format with the second names from reading what one with the first has written. */
  private static List<String> breaks(Collection<String> released, Collection<String> now) {
    List<String> breaks = new ArrayList<>();
    for (String line : released) {
      String[] words = line.split(" ");
      boolean retired = words.length > 2 && now.contains("retired " + words[1] + " " + words[2]);
      if (!now.contains(line) && !retired) {
        breaks.add("is no longer read: " + line);
      }
    }
    for (String line : now) {
      if (line.startsWith("field ")
          && released.contains("record " + line.split(" ")[1])
          && !released.contains(line)) {
        breaks.add("needs a value for older records: " + line);
      }
    }
    return breaks;
  }

  @Test
  void allThatWasReleasedIsStillRead() throws ClassNotFoundException {
    List<String> released =
        ClassResource.read(getClass(), "released-names.txt").text().lines().toList();

    assertThat(released).contains("field Submission number long");
    assertThat(breaks(released, names())).isEmpty();
  }

  @Test
  void aChangeWithNoUpgradeStepIsFound() {
    List<String> released = List.of("record Job", "field Job size int");

    assertThat(breaks(released, List.of("record Job", "field Job size int", "field Job note text")))
        .hasSize(1);
    assertThat(breaks(released, List.of("record Job", "field Job size text"))).hasSize(2);
    assertThat(breaks(released, List.of("record Job", "retired Job size", "added Job note text")))
        .isEmpty();
  }
}
