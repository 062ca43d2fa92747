package org.qferry.server.usage;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.qferry.cluster.usage.Usage;
import org.qferry.cluster.usage.UsageRecords;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.diagnostic.Failures;
import org.qferry.shims.ScriptRating;

/**
 * Counts in memory, so that a command waits for no disk and no translation. A thread of its own
 * rates the scripts, from the text that was sent, and adds the counts to the home's files.
 */
public final class UsageCounter implements Closeable {
  private static final System.Logger LOG = System.getLogger(UsageCounter.class.getName());
  private static final Duration BETWEEN_WRITES = Duration.ofSeconds(30);

  /** The scripts that wait to be rated, in bytes. Any beyond are rated when they are next sent. */
  private static final int MOST_HELD = 8 << 20;

  private static final int LARGEST_RATED = 256 << 10;
  private static final int LONGEST_TEXT = 300;

  private final UsageFolder folder;
  private final Clock clock;
  private final ScheduledExecutorService writer =
      Executors.newSingleThreadScheduledExecutor(
          task -> {
            Thread thread = new Thread(task, "usage");
            thread.setDaemon(true);
            return thread;
          });
  private final Object counting = new Object();
  private WeeklyCounts counts = new WeeklyCounts();
  private Map<Usage.Key, Sent> scripts = new HashMap<>();
  private int held;
  private boolean hasFailed;

  private record Sent(Bytes text, Dialect dialect) {}

  public UsageCounter(Path home, String host, Clock clock) {
    this.folder = new UsageFolder(home, host);
    this.clock = clock;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // it reports its own failures
  public void start() {
    long seconds = BETWEEN_WRITES.toSeconds();
    writer.scheduleWithFixedDelay(this::writeOrLog, seconds, seconds, TimeUnit.SECONDS);
  }

  public void countCall(String user, String command) {
    Usage usage = once(user, command, "");
    synchronized (counting) {
      counts.add(usage);
    }
  }

  public void countScript(String user, String command, String name, Bytes text, Dialect dialect) {
    Usage usage = once(user, command, UsageRecords.field(name, LONGEST_TEXT));
    synchronized (counting) {
      if (counts.add(usage) && text.length() <= LARGEST_RATED) {
        Sent earlier = scripts.remove(usage.key());
        held -= earlier == null ? 0 : earlier.text().length();
        if (held + text.length() <= MOST_HELD) {
          scripts.put(usage.key(), new Sent(text, dialect));
          held += text.length();
        }
      }
    }
  }

  private Usage once(String user, String command, String script) {
    LocalDate week = Usage.weekOf(LocalDate.now(clock));
    return new Usage(new Usage.Key(week, user, command, script), 1, "", "");
  }

  /**
   * Hands over all that is kept of the users that are wanted, up to this moment, a week at a time.
   */
  public void print(Predicate<String> isWanted, Consumer<String> out) throws IOException {
    write();
    folder.print(usage -> isWanted.test(usage.key().user()), out);
  }

  /** What cannot be written now, as on a full disk, is kept for the next time. */
  private synchronized void write() throws IOException {
    WeeklyCounts taken;
    Map<Usage.Key, Sent> sent;
    synchronized (counting) {
      taken = counts;
      sent = scripts;
      counts = new WeeklyCounts();
      scripts = new HashMap<>();
      held = 0;
    }
    sent.forEach((key, script) -> rated(key, script).ifPresent(taken::add));
    Map<LocalDate, List<Usage>> left =
        taken.all().stream().collect(groupingBy(usage -> usage.key().week()));
    try {
      for (LocalDate week : List.copyOf(left.keySet())) {
        folder.add(week, requireNonNull(left.get(week)));
        left.remove(week);
      }
    } finally {
      synchronized (counting) {
        left.values().forEach(usages -> usages.forEach(counts::add));
      }
    }
  }

  private Optional<Usage> rated(Usage.Key key, Sent script) {
    try {
      ScriptRating rating =
          ScriptRating.of(script.text(), script.dialect(), ZonedDateTime.now(clock));
      return Optional.of(
          new Usage(key, 0, rating.verdict(), UsageRecords.field(rating.reason(), LONGEST_TEXT)));
    } catch (RuntimeException | StackOverflowError fault) {
      // One user's script must not cost the others their counts. translate shows them the fault.
      return Optional.empty();
    }
  }

  private synchronized void writeOrLog() {
    try {
      write();
      hasFailed = false;
    } catch (IOException | UncheckedIOException fault) {
      if (!hasFailed) {
        LOG.log(Level.WARNING, "cannot keep the counts for adoption: " + Failures.describe(fault));
      }
      hasFailed = true;
    }
  }

  @Override
  public void close() {
    writer.shutdown();
    writeOrLog();
  }
}
