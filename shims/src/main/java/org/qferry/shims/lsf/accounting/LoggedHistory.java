package org.qferry.shims.lsf.accounting;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.qferry.dialects.lsf.accounting.FinishRecord;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.cluster.Moment;
import org.qferry.model.cluster.Past;
import org.qferry.model.job.Allocation;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.Run;
import org.qferry.model.job.Submission;
import org.qferry.model.job.WaitReason;
import org.qferry.model.quantity.Memory;
import org.qferry.model.quantity.Umask;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Resources;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Settings;
import org.qferry.model.user.Account;
import org.qferry.model.user.Submitter;

/** A job, as far as its line of lsb.acct tells. */
final class LoggedHistory {
  private static final Origin LOG = new Origin.Default("lsb.acct");

  private LoggedHistory() {}

  static Past.Ended of(FinishRecord record) {
    Map<String, Long> slots =
        record.slots().stream()
            .collect(
                Collectors.groupingBy(host -> host, LinkedHashMap::new, Collectors.counting()));
    List<Allocation.Share> shares = new ArrayList<>();
    slots.forEach(
        (host, count) ->
            shares.add(
                new Allocation.Share(
                    host,
                    count.intValue(),
                    List.of(),
                    count.intValue(),
                    Memory.ZERO,
                    List.of(),
                    Map.of())));
    Optional<Run> run =
        record
            .started()
            .map(
                start ->
                    new Run(
                        record.id().number(),
                        record.queue(),
                        new Allocation(shares, Map.of()),
                        start,
                        Optional.empty()));
    int code = record.waitStatus() >> 8;
    JobState end =
        new JobState.Finished(
            run,
            new Ending(
                record.succeeded() || code != 0 ? Ending.Cause.BY_ITSELF : Ending.Cause.CANCELLED,
                run.map(started -> new Ending.Exit.WithCode(code)),
                record.usage(),
                record.ended(),
                List.of()));
    List<Moment> history = new ArrayList<>();
    history.add(
        new Moment(
            record.submitted(),
            Optional.of(new Moment.Action(record.user(), Moment.Kind.SUBMIT)),
            record.queue(),
            new JobState.Waiting(new WaitReason.Undecided()),
            Set.of()));
    run.ifPresent(
        start ->
            history.add(
                new Moment(
                    start.started(),
                    Optional.empty(),
                    record.queue(),
                    new JobState.Running(start, JobState.Phase.ACTIVE),
                    Set.of())));
    history.add(new Moment(record.ended(), Optional.empty(), record.queue(), end, Set.of()));
    return new Past.Ended(
        new Job(record.id(), submission(record), end, Set.of(), 0, run.isPresent() ? 1 : 0),
        history);
  }

  private static Submission submission(FinishRecord record) {
    FinishRecord.Asked asked = record.asked();
    Map<String, String> options = new HashMap<>(asked.options());
    options.put("command", asked.command());
    if (!asked.name().isEmpty()) {
      options.put("-J", asked.name());
    }
    JobRequest request =
        new JobRequest(Dialect.LSF, Settings.none(), options)
            .with(Labels.NAME, asked.name().isEmpty() ? asked.command() : asked.name(), LOG)
            .with(Labels.ACCOUNT, asked.project(), LOG)
            .with(
                Resources.CHUNKS,
                List.of(Chunk.ONE_TASK.with(Chunk.TASKS, asked.slots(), LOG)),
                LOG);
    Account owner = new Account(record.user(), record.uid(), "", -1, List.of(), "$HOME", "");
    return new Submission(
        record.id().number(),
        request,
        new Submitter(
            owner, asked.fromHost(), Bytes.of(Bacct.fromHome(asked.directory())), new Umask(0022)),
        record.submitted(),
        record.queue(),
        List.of(record.queue()),
        List.of());
  }
}
