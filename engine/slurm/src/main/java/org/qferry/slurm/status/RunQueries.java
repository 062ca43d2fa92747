package org.qferry.slurm.status;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.qferry.model.cluster.Past;
import org.qferry.model.job.Ending;
import org.qferry.model.quantity.Memory;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.command.SlurmFields;
import org.qferry.slurm.command.Table;
import org.qferry.slurm.record.AccountedRun;
import org.qferry.slurm.record.Row;
import org.qferry.slurm.site.Config;

/** Asks sacct and squeue for all that an accounting record holds. */
public record RunQueries(Slurm slurm, Config config, UserCache userCache) {
  /** With these, sacct chooses by the time of the end. */
  private static final String ENDS = "--state=CD,F,CA,TO,NF,BF,DL,OOM,PR,RQ";

  /** Slurm reads no smaller number as a time. */
  private static final long EARLIEST = 1_000_000;

  /** Linux takes 128 KB for one argument. */
  private static final int MOST_IDS = 10_000;

  private static final Pattern FRACTION = Pattern.compile("\\.(\\d{3})$");
  private static final Pattern CANCELLER = Pattern.compile("CANCELLED by (\\d{1,10})");

  /** All that the controller has. */
  public List<AccountedRun> inController() throws IOException {
    List<AccountedRun> runs = new ArrayList<>();
    userCache
        .query()
        .read(
            slurm,
            JobQueries.QUEUE_FIELDS + "WCKey QOS",
            OptionalLong.empty(),
            (row, line) ->
                runs.add(
                    new AccountedRun(
                        row,
                        project(line),
                        line.text("QOS"),
                        Ending.Usage.NONE,
                        OptionalLong.empty())));
    return runs;
  }

  /** The runs that slurmdbd has seen end, those that were requeued too. */
  public List<AccountedRun> ended(Past.Query query, Instant until) throws IOException {
    Table table = new Table(JobQueries.ACCOUNTING_FIELDS + "WCKey QOS TotalCPU MaxRSS");
    List<String> words =
        new ArrayList<>(
            List.of(
                "sacct",
                "--noheader",
                "--duplicates",
                ENDS,
                "--starttime=uts" + Math.max(EARLIEST, query.since().getEpochSecond()),
                "--endtime=uts" + Math.max(query.since().getEpochSecond(), until.getEpochSecond()),
                query.callersOnly() ? "--user=" + slurm.caller().account().user() : "--allusers"));
    if (!query.numbers().isEmpty() && query.numbers().size() <= MOST_IDS) {
      words.add(
          query.numbers().stream()
              .sorted()
              .map(Object::toString)
              .collect(joining(",", "--jobs=", "")));
    }
    words.addAll(table.sacctOptions());
    List<Table.Line> lines = table.read(slurm.ask(words.toArray(String[]::new)));
    List<AccountedRun> runs = new ArrayList<>();
    for (int at = 0; at < lines.size(); ) {
      Table.Line job = lines.get(at++);
      // A job's steps follow it. Only they tell of memory.
      Memory peak = Memory.ZERO;
      for (; at < lines.size() && lines.get(at).raw("JobID").contains("."); at++) {
        peak = Collections.max(List.of(peak, bytes(lines.get(at).raw("MaxRSS"))));
      }
      Row row = JobQueries.fromAccounting(job);
      Matcher canceller = CANCELLER.matcher(job.raw("State"));
      // Slurm 22.05 can hear of a short job's end before its start. Until it has, the row is a
      // blank one of root's, with no partition.
      if (row.end().isPresent() && !row.partition().isEmpty() && !JobQueries.wasRefused(row)) {
        runs.add(
            new AccountedRun(
                row,
                project(job),
                job.text("QOS"),
                new Ending.Usage(cpuTime(job.raw("TotalCPU")), peak),
                canceller.matches()
                    ? OptionalLong.of(Long.parseLong(canceller.group(1)))
                    : OptionalLong.empty()));
      }
    }
    return runs;
  }

  /** As {@link Accounting#withTrueCodes}, for those of sacct's runs that are wanted in full. */
  public List<AccountedRun> withTrueCodes(List<AccountedRun> runs) throws IOException {
    List<Row> rows =
        Accounting.withTrueCodes(slurm, config, runs.stream().map(AccountedRun::row).toList());
    return IntStream.range(0, runs.size()).mapToObj(at -> runs.get(at).with(rows.get(at))).toList();
  }

  /** A converted site's job_submit.lua keeps the project as the WCKey. A star marks a default. */
  private String project(Table.Line line) {
    String key = line.text("WCKey");
    return config.hasJobSubmitScript() && !key.isEmpty() && !key.startsWith("*")
        ? key
        : line.text("Account");
  }

  private static Duration cpuTime(String text) {
    Matcher fraction = FRACTION.matcher(text);
    return SlurmFields.time(text)
        .orElse(Duration.ZERO)
        .plusMillis(fraction.find() ? Long.parseLong(fraction.group(1)) : 0);
  }

  private static Memory bytes(String text) {
    return text.matches("\\d{1,18}")
        ? new Memory(Long.parseLong(text))
        : SlurmFields.size(text).orElse(Memory.ZERO);
  }
}
