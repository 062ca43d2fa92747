package org.qferry.slurm.status;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.qferry.model.job.Ending;
import org.qferry.slurm.command.Answer;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.record.Row;
import org.qferry.slurm.site.Config;

/**
 * What slurmdbd has of the jobs that have ended, for one account. A listing can do without it, and
 * so neither waits long for it nor asks again soon after it has failed.
 */
final class Accounting {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Duration SHORTEST_WAIT = Duration.ofSeconds(3);
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);
  private static final int PAUSE_IN_WAITS = 20;

  /** Linux takes 128 KB for one argument. */
  private static final int IDS_AT_ONCE = 10_000;

  /** It grows each time that it is used up, since a large database may only be slow. */
  private volatile Duration wait = SHORTEST_WAIT;

  private volatile @Nullable Failure failure;
  private volatile List<Row> recent = List.of();
  private volatile Instant recentUntil = Instant.MIN;

  private record Failure(String cause, Instant until) {}

  /** The answer lasts as long as squeue still has every job that ended after it. */
  List<Row> recent(Slurm slurm, Config config, Duration since, Instant now) throws IOException {
    if (now.isAfter(recentUntil)) {
      recent = ifPrompt(slurm, config, "--starttime=now-" + since.toSeconds(), now);
      recentUntil = now.plus(config.memoryOfJobs().dividedBy(2));
    }
    return recent;
  }

  List<Row> ofJobsIfPrompt(Slurm slurm, Config config, Collection<Long> numbers, Instant now)
      throws IOException {
    return ifPrompt(slurm, config, selection(numbers), now);
  }

  /** Waits for as long as the caller's patience lasts. */
  List<Row> ofJob(Slurm slurm, Config config, long number) throws IOException {
    List<Row> rows = JobQueries.accounting(slurm, selection(List.of(number)), Optional.empty());
    failure = null;
    return withTrueCodes(slurm, config, rows);
  }

  private List<Row> ifPrompt(Slurm slurm, Config config, String selection, Instant now)
      throws IOException {
    Failure last = failure;
    if (last != null && now.isBefore(last.until())) {
      throw new IOException(last.cause());
    }
    Duration limit = wait;
    long began = System.nanoTime();
    try {
      return withTrueCodes(
          slurm, config, JobQueries.accounting(slurm, selection, Optional.of(limit)));
    } catch (IOException e) {
      if (System.nanoTime() - began >= limit.toNanos()) {
        failure =
            new Failure(
                String.valueOf(e.getMessage()), now.plus(limit.multipliedBy(PAUSE_IN_WAITS)));
        wait = limit.compareTo(LONGEST_WAIT) < 0 ? limit.multipliedBy(2) : limit;
      }
      throw e;
    }
  }

  private static String selection(Collection<Long> numbers) {
    return numbers.stream()
        .limit(IDS_AT_ONCE)
        .map(Object::toString)
        .collect(joining(",", "--jobs=", ""));
  }

  /**
   * Before 25.11, sacct's table takes 128 off any exit code that is as large. Its JSON does not,
   * and from 23.11 can be had for chosen jobs. A failure with code 0 can only have been 128.
   */
  static List<Row> withTrueCodes(Slurm slurm, Config config, List<Row> rows) throws IOException {
    List<Long> failed =
        rows.stream().filter(Accounting::failedWithCode).map(Row::ownNumber).toList();
    if (config.isAtLeast("25.11") || failed.isEmpty()) {
      return rows;
    }
    Map<Long, Integer> codes = new HashMap<>();
    if (config.isAtLeast("23.11")) {
      Answer answer =
          slurm.askOnce(
              List.of("sacct", "--allusers", "--allocations", "--json", selection(failed)),
              LONGEST_WAIT);
      // Slurm can be built without JSON.
      for (JsonNode job : JSON.readTree(answer.succeeded() ? answer.text() : "{}").path("jobs")) {
        codes.put(job.path("job_id").asLong(), job.at("/exit_code/return_code/number").asInt());
      }
    }
    return rows.stream()
        .map(
            row -> {
              int shown = row.exit().shellStatus();
              return failedWithCode(row)
                      && (shown == 0 || codes.getOrDefault(row.ownNumber(), 0) == shown + 128)
                  ? row.with(new Ending.Exit.WithCode(shown + 128))
                  : row;
            })
        .toList();
  }

  private static boolean failedWithCode(Row row) {
    return row.state().equals("FAILED") && row.exit() instanceof Ending.Exit.WithCode;
  }
}
