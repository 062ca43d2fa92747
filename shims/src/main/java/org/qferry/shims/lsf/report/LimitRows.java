package org.qferry.shims.lsf.report;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.qferry.model.Dialect;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Limits;
import org.qferry.model.site.Bounds;
import org.qferry.model.source.Key;
import org.qferry.shims.text.Text;

/** The two-line tables of limits in {@code bjobs -l}, {@code bhist -l} and {@code bqueues -l}. */
public final class LimitRows {
  /**
   * @param option how bsub asks for it
   * @param bound how a queue caps it, if one can
   */
  public record Kind<T>(
      String title, String option, Key<JobRequest, T> key, Optional<Key<Bounds, T>> bound) {}

  /** Where the values come from. */
  public interface Source {
    <T> Optional<T> get(Kind<T> kind);
  }

  private static final int TIME_WIDTH = 24;

  private static final List<Kind<Duration>> TIMES =
      List.of(
          new Kind<>("CPULIMIT", "-c", Limits.CPU_TIME, Optional.of(Bounds.CPU_TIME)),
          new Kind<>("RUNLIMIT", "-W", Limits.WALLTIME, Optional.of(Bounds.WALLTIME)));

  private static final List<Kind<Memory>> SIZES =
      List.of(
          new Kind<>("FILELIMIT", "-F", Limits.FILE_SIZE, Optional.of(Bounds.FILE_SIZE)),
          new Kind<>("DATALIMIT", "-D", Limits.DATA_SIZE, Optional.empty()),
          new Kind<>("STACKLIMIT", "-S", Limits.STACK_SIZE, Optional.empty()),
          new Kind<>("CORELIMIT", "-C", Limits.CORE_FILE_SIZE, Optional.empty()),
          new Kind<>("MEMLIMIT", "-M", Limits.RESIDENT_SIZE, Optional.of(Bounds.RESIDENT_SIZE)),
          new Kind<>("SWAPLIMIT", "-v", Limits.VIRTUAL_MEMORY, Optional.of(Bounds.VIRTUAL_MEMORY)));

  private static final Kind<Integer> PROCESSES =
      new Kind<>("PROCESSLIMIT", "-p", Limits.PROCESSES, Optional.empty());

  private LimitRows() {}

  /** Only what the job asked for: its queue's limits are not shown. */
  public static String of(JobRequest request, String host) {
    return of(
        new Source() {
          @Override
          public <T> Optional<T> get(Kind<T> kind) {
            return request
                .get(kind.key())
                .filter(
                    limit ->
                        !request.isWrittenFor(Dialect.LSF)
                            || request.attribute(kind.option()).isPresent());
          }
        },
        host,
        Optional.empty());
  }

  /**
   * Empty if there are no limits.
   *
   * @param slots a queue's PROCLIMIT
   */
  public static String of(Source limits, String host, Optional<String> slots) {
    Map<String, String> times = new LinkedHashMap<>();
    for (Kind<Duration> kind : TIMES) {
      limits
          .get(kind)
          .ifPresent(
              limit ->
                  times.put(
                      Text.left(kind.title(), TIME_WIDTH),
                      Text.left(
                          "%.1f min of %s".formatted(limit.toSeconds() / 60.0, host), TIME_WIDTH)));
    }
    slots.ifPresent(range -> times.put(Text.left("PROCLIMIT", TIME_WIDTH), range));
    Map<String, String> sizes = new LinkedHashMap<>();
    for (Kind<Memory> kind : SIZES) {
      String gap =
          switch (kind.title()) {
            case "MEMLIMIT" -> "";
            case "STACKLIMIT" -> "  ";
            default -> " ";
          };
      limits
          .get(kind)
          .ifPresent(size -> sizes.put(kind.title(), Text.right(size.kilobytes(), 6) + " K" + gap));
    }
    limits
        .get(PROCESSES)
        .ifPresent(count -> sizes.put(PROCESSES.title(), Text.right(count, 6) + " ".repeat(6)));
    return row(times) + row(sizes);
  }

  private static String row(Map<String, String> cells) {
    return cells.isEmpty()
        ? ""
        : "\n "
            + String.join(" ", cells.keySet())
            + "\n "
            + String.join(" ", cells.values())
            + "\n";
  }
}
