package org.qferry.slurm.record;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.qferry.cluster.OutputMarks;
import org.qferry.model.diagnostic.DiagnosticText;
import org.qferry.model.job.Ending;
import org.qferry.model.quantity.Memory;
import org.qferry.model.quantity.Signal;

/**
 * What {@code batch.sh} wrote on the node, for one job or element. Each line is a verb, Slurm's
 * count of restarts, and words:
 *
 * <pre>
 * start N EPOCH OWN_NUMBER PID PARTITION HOST TASKS [HOST TASKS]...
 * use   N CPU_MS PEAK_KB
 * no-orders N
 * mark  N TEXT
 * note  N TEXT
 * end   N CAUSE code|signal|none NUMBER CPU_MS PEAK_KB EPOCH
 * </pre>
 */
public record RunLog(List<Attempt> attempts) {
  public static final RunLog EMPTY = new RunLog(List.of());

  /**
   * One start.
   *
   * @param tasks on each host, in order
   * @param readsOrders false if the node cannot read the job's record
   * @param marks see {@link OutputMarks}
   */
  public record Attempt(
      int restarts,
      Instant started,
      long ownNumber,
      long processId,
      String partition,
      Map<String, Integer> tasks,
      Ending.Usage usage,
      boolean readsOrders,
      List<String> marks,
      List<String> notes,
      Optional<Ending> ending) {

    private Attempt with(Ending.Usage used, List<String> allNotes, Optional<Ending> end) {
      return new Attempt(
          restarts,
          started,
          ownNumber,
          processId,
          partition,
          tasks,
          used,
          readsOrders,
          marks,
          allNotes,
          end);
    }

    private Attempt with(boolean reads, List<String> allMarks) {
      return new Attempt(
          restarts, started, ownNumber, processId, partition, tasks, usage, reads, allMarks, notes,
          ending);
    }

    public OutputMarks output() {
      return OutputMarks.of(marks);
    }

    private boolean tellsMoreThan(Attempt other) {
      return ending.isPresent() != other.ending.isPresent()
          ? ending.isPresent()
          : marks.size() + notes.size() > other.marks.size() + other.notes.size();
    }
  }

  public Optional<Attempt> last() {
    return attempts.isEmpty() ? Optional.empty() : Optional.of(attempts.get(attempts.size() - 1));
  }

  /** What a job that could write to no file has put into its comment. */
  public static RunLog inComment(String comment) {
    return Tag.runLogIn(comment)
        .map(text -> EMPTY.plus(List.of(text.split("\\|", -1))))
        .orElse(EMPTY);
  }

  /** A log that could not go on in one place starts afresh in the next. */
  public RunLog merged(RunLog other) {
    if (other.attempts.isEmpty() || attempts.isEmpty()) {
      return attempts.isEmpty() ? other : this;
    }
    Map<Integer, Attempt> all = new TreeMap<>();
    Stream.concat(attempts.stream(), other.attempts.stream())
        .forEach(
            attempt ->
                all.merge(attempt.restarts(), attempt, (a, b) -> b.tellsMoreThan(a) ? b : a));
    return new RunLog(List.copyOf(all.values()));
  }

  /** With more lines. A job can write anything there, so one that makes no sense is passed over. */
  RunLog plus(List<String> lines) {
    List<Attempt> all = new ArrayList<>(attempts);
    for (String line : lines) {
      String[] words = line.split(" ", -1);
      try {
        if (words[0].equals("start")) {
          all.add(start(words));
        } else if (!all.isEmpty()) {
          all.set(all.size() - 1, later(all.get(all.size() - 1), words, line));
        }
      } catch (IllegalArgumentException
          | IndexOutOfBoundsException
          | DateTimeException
          | ArithmeticException nonsense) {
        // The rest of the log still counts.
      }
    }
    return new RunLog(List.copyOf(all));
  }

  private static Attempt start(String[] words) {
    Map<String, Integer> tasks = new LinkedHashMap<>();
    for (int at = 6; at == 6 || at < words.length; at += 2) {
      tasks.put(words[at], Math.max(1, Math.min(Integer.parseInt(words[at + 1]), 1 << 16)));
    }
    return new Attempt(
        Integer.parseInt(words[1]),
        Instant.ofEpochSecond(Long.parseLong(words[2])),
        Long.parseLong(words[3]),
        Long.parseLong(words[4]),
        words[5],
        tasks,
        Ending.Usage.NONE,
        true,
        List.of(),
        List.of(),
        Optional.empty());
  }

  private static Attempt later(Attempt run, String[] words, String line) {
    return switch (words[0]) {
      case "use" -> run.with(usage(words, 2), run.notes(), run.ending());
      case "no-orders" -> run.with(false, run.marks());
      case "mark" -> run.with(run.readsOrders(), plusText(run.marks(), line));
      case "note" ->
          run.with(run.usage(), plusText(run.notes(), DiagnosticText.visible(line)), run.ending());
      case "end" -> run.with(usage(words, 5), run.notes(), Optional.of(ending(run, words)));
      default -> run;
    };
  }

  private static List<String> plusText(List<String> texts, String line) {
    return Stream.concat(texts.stream(), Stream.of(line.split(" ", 3)[2])).toList();
  }

  private static Ending ending(Attempt run, String[] words) {
    int number = Integer.parseInt(words[4]);
    return new Ending(
        Ending.Cause.valueOf(words[2].toUpperCase(Locale.ROOT).replace('-', '_')),
        switch (words[3]) {
          case "code" -> Optional.of(new Ending.Exit.WithCode(number));
          case "signal" -> Optional.of(new Ending.Exit.BySignal(new Signal(number)));
          default -> Optional.empty();
        },
        usage(words, 5),
        Instant.ofEpochSecond(Long.parseLong(words[7])),
        run.notes(),
        Optional.of(run.processId()));
  }

  private static Ending.Usage usage(String[] words, int at) {
    return new Ending.Usage(
        Duration.ofMillis(Long.parseLong(words[at])),
        Memory.ofKilobytes(Long.parseLong(words[at + 1])));
  }
}
