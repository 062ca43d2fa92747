package org.qferry.model.cluster;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;

/**
 * A step in a job's life, and how the job stood after it.
 *
 * @param action what was asked of the job, if it was not the engine's own step
 */
public record Moment(
    Instant at, Optional<Action> action, String queue, JobState state, Set<Job.Hold> holds) {
  public Moment {
    holds = Set.copyOf(holds);
  }

  /**
   * What somebody asked to have done.
   *
   * @param details the options that were given, or {@code top} or {@code bottom} with a position
   */
  public record Action(String user, Kind kind, Map<String, String> details) {
    public Action(String user, Kind kind) {
      this(user, kind, Map.of());
    }

    public static Action of(String user, Change change) {
      Map<String, String> details = new LinkedHashMap<>();
      if (change instanceof Change.Alter alter) {
        details.putAll(alter.changes().attributes());
        details.keySet().removeIf(name -> !name.startsWith("-"));
        details.replaceAll((name, value) -> value.contains("\n") ? "" : value);
      } else if (change instanceof Change.Reorder reorder) {
        details.put(reorder.fromTop() ? "top" : "bottom", Integer.toString(reorder.position()));
      }
      return new Action(user, Kind.of(change), details);
    }
  }

  /** A submission, or a kind of {@link Change}. */
  public enum Kind {
    SUBMIT(Void.class),
    /** One that this release does not know. Another login node may run a later one. */
    OTHER(Void.class),
    CANCEL(Change.Cancel.class),
    PURGE(Change.Purge.class),
    HOLD(Change.Hold.class),
    RELEASE(Change.Release.class),
    SUSPEND(Change.Suspend.class),
    RESUME(Change.Resume.class),
    SEND(Change.Send.class),
    ALTER(Change.Alter.class),
    MOVE(Change.Move.class),
    REQUEUE(Change.Requeue.class),
    RUN_NOW(Change.RunNow.class),
    REORDER(Change.Reorder.class),
    SWAP(Change.Swap.class),
    SET_PRIORITY(Change.SetPriority.class);

    private final Class<?> change;

    Kind(Class<?> change) {
      this.change = change;
    }

    public static Kind of(Change change) {
      return Stream.of(values())
          .filter(kind -> kind.change.isInstance(change))
          .findFirst()
          .orElseThrow();
    }
  }
}
