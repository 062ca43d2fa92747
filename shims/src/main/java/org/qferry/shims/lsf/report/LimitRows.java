package org.qferry.shims.lsf.report;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.qferry.model.Dialect;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Limits;
import org.qferry.model.site.Bounds;
import org.qferry.model.source.Key;
import org.qferry.model.source.Settings;
import org.qferry.shims.text.Text;

/** The two-line tables of limits in {@code bjobs -l}, {@code bhist -l} and {@code bqueues -l}. */
public final class LimitRows {
  /**
   * @param option how bsub asks for it
   * @param bound how a queue caps it, if one can
   */
  public record Kind(
      String title, String option, Key<JobRequest, ?> key, Optional<Key<Bounds, ?>> bound) {
    /** Where a queue cannot cap it, the queue's default is also its maximum. */
    public Optional<?> maximum(JobRequest defaults, Settings<Bounds> caps) {
      return bound.isPresent() ? caps.get(bound.get()) : defaults.get(key);
    }

    /** A queue's default, if that is not simply its maximum. */
    public Optional<?> usual(JobRequest defaults, Settings<Bounds> caps) {
      return defaults.get(key).filter(limit -> !maximum(defaults, caps).equals(Optional.of(limit)));
    }
  }

  private static final int TIME_WIDTH = 24;
  private static final List<Kind> KINDS =
      List.of(
          new Kind("CPULIMIT", "-c", Limits.CPU_TIME, Optional.of(Bounds.CPU_TIME)),
          new Kind("RUNLIMIT", "-W", Limits.WALLTIME, Optional.of(Bounds.WALLTIME)),
          new Kind("FILELIMIT", "-F", Limits.FILE_SIZE, Optional.of(Bounds.FILE_SIZE)),
          new Kind("DATALIMIT", "-D", Limits.DATA_SIZE, Optional.empty()),
          new Kind("STACKLIMIT", "-S", Limits.STACK_SIZE, Optional.empty()),
          new Kind("CORELIMIT", "-C", Limits.CORE_FILE_SIZE, Optional.empty()),
          new Kind("MEMLIMIT", "-M", Limits.RESIDENT_SIZE, Optional.of(Bounds.RESIDENT_SIZE)),
          new Kind("SWAPLIMIT", "-v", Limits.VIRTUAL_MEMORY, Optional.of(Bounds.VIRTUAL_MEMORY)),
          new Kind("PROCESSLIMIT", "-p", Limits.PROCESSES, Optional.empty()));

  private LimitRows() {}

  /** Only what the job asked for: its queue's limits are not shown. */
  public static String of(JobRequest request, String host, Set<String> withoutOptions) {
    Predicate<Kind> isOwn =
        kind -> !request.isWrittenFor(Dialect.LSF) || request.attribute(kind.option()).isPresent();
    return of(
        kind ->
            request
                .get(kind.key())
                .filter(limit -> isOwn.test(kind) && !withoutOptions.contains(kind.option())),
        host,
        Optional.empty());
  }

  /**
   * Empty if there are no limits.
   *
   * @param slots a queue's PROCLIMIT
   */
  public static String of(Function<Kind, Optional<?>> limits, String host, Optional<String> slots) {
    Map<String, String> times = new LinkedHashMap<>();
    Map<String, String> sizes = new LinkedHashMap<>();
    for (Kind kind : KINDS) {
      Object limit = limits.apply(kind).orElse(null);
      if (limit instanceof Duration time) {
        String minutes = Text.format("%.1f min of %s", time.toSeconds() / 60.0, host);
        times.put(Text.left(kind.title(), TIME_WIDTH), Text.left(minutes, TIME_WIDTH));
      } else if (limit instanceof Memory size) {
        sizes.put(
            kind.title(),
            Text.right(size.kilobytes(), 6) + " K" + " ".repeat(kind.title().length() - 8));
      } else if (limit != null) {
        sizes.put(kind.title(), Text.right(limit, 6) + " ".repeat(6));
      }
    }
    slots.ifPresent(range -> times.put(Text.left("PROCLIMIT", TIME_WIDTH), range));
    return row(times) + row(sizes);
  }

  private static String row(Map<String, String> cells) {
    String titles = String.join(" ", cells.keySet());
    return cells.isEmpty() ? "" : "\n " + titles + "\n " + String.join(" ", cells.values()) + "\n";
  }
}
