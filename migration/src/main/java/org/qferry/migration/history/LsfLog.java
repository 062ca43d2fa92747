package org.qferry.migration.history;

import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.qferry.dialects.lsf.accounting.AcctReader;
import org.qferry.dialects.lsf.accounting.FinishRecord;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.Dialect;
import org.qferry.model.quantity.Count;

/** The lsb.acct of Openlava and of IBM LSF. */
final class LsfLog implements LogFormat {
  private static final Pattern HEAD = Pattern.compile("\"[A-Z0-9]+(_[A-Z0-9]+)+\" ");

  private final SharedLogState shared;

  LsfLog(SharedLogState shared) {
    this.shared = shared;
  }

  static boolean recognises(String line) {
    return HEAD.matcher(line).lookingAt();
  }

  @Override
  public Optional<LoggedJob> read(String line) throws SyntaxException {
    FinishRecord record = AcctReader.read(line).orElse(null);
    if (record == null) {
      return Optional.empty();
    }
    long submitted = record.submitted().getEpochSecond();
    long ended = record.ended().getEpochSecond();
    long started = record.started().map(Instant::getEpochSecond).orElse(LoggedJob.NEVER);
    if (ended < Math.max(submitted, started) || ended > LoggedJob.LATEST) {
      throw new SyntaxException("the job's end is before its beginning, or is not a time", 0, 0);
    }
    FinishRecord.Asked asked = record.asked();
    long latest = record.started().isPresent() ? started : ended;
    long eligible = Math.max(submitted, asked.begin().map(Instant::getEpochSecond).orElse(0L));
    if (!asked.option("-w").isEmpty()) {
      shared.guess(
          "lsb.acct does not tell when a dependency was met, so a job with one arrives when it started");
      eligible = latest;
    }
    String account = asked.project().equals("default") ? "" : asked.project();
    return Optional.of(
        new LoggedJob(
            record.id().toString(),
            shared.one(new LoggedJob.Owner(record.user(), "", account, asked.fromHost())),
            shared.one(new LoggedJob.Ask(Dialect.LSF, record.queue(), options(asked))),
            0,
            submitted,
            Math.min(eligible, latest),
            started,
            ended,
            record.slots().size(),
            hosts(record)));
  }

  private static List<String> options(FinishRecord.Asked asked) {
    Count slots = asked.slots();
    int fewest = Math.max(1, slots.min());
    List<String> options =
        new ArrayList<>(
            List.of("-n", slots.max() > fewest ? fewest + "," + slots.max() : "" + fewest));
    for (String name : List.of("-R", "-m")) {
      if (!asked.option(name).isEmpty()) {
        options.addAll(List.of(name, asked.option(name)));
      }
    }
    if (asked.options().containsKey("-x")) {
      options.add("-x");
    }
    return List.copyOf(options);
  }

  private List<LoggedJob.Slots> hosts(FinishRecord record) {
    Map<String, Integer> counts = new LinkedHashMap<>();
    record.slots().forEach(host -> counts.merge(host, 1, Integer::sum));
    return counts.entrySet().stream()
        .map(
            host ->
                shared.one(new LoggedJob.Slots(host.getKey(), host.getValue(), host.getValue())))
        .toList();
  }
}
