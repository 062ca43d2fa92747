package org.qferry.slurm.status;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Moment;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.Run;
import org.qferry.model.job.Submission;
import org.qferry.model.job.WaitReason;
import org.qferry.model.quantity.Memory;
import org.qferry.model.quantity.Umask;
import org.qferry.model.request.JobRequest;
import org.qferry.model.user.Account;
import org.qferry.model.user.Submitter;
import org.qferry.slurm.record.Entry;
import org.qferry.slurm.record.JobRecord;

class JobHistoryTest {
  private static final Instant START = Instant.ofEpochSecond(1_800_000_000);
  private static final Account OWNER =
      new Account("ann", 1001, "chem", 1001, List.of("chem"), "", "");

  private static Entry done(int millis, Moment.Kind kind) {
    return new Entry.Done(
        START.plusMillis(millis),
        new Moment.Action("ann", kind),
        OptionalInt.empty(),
        "short",
        Set.of());
  }

  @Test
  void aStopInTheSecondOfTheStartFollowsItAndAReleaseComesFirst() {
    Submission submission =
        new Submission(
            1,
            JobRequest.empty(Dialect.LSF),
            new Submitter(OWNER, "head", Bytes.of("/"), new Umask(0022)),
            START.minusSeconds(5),
            "short",
            List.of("short"),
            List.of());
    Run run =
        new Run(
            1,
            "short",
            AllocatedNodes.evenly(List.of("n01"), 1, Memory.ZERO),
            START,
            Optional.empty());
    Job job =
        new Job(
            JobId.of(1),
            submission,
            new JobState.Running(run, JobState.Phase.SUSPENDED),
            Set.of(),
            0,
            1);
    Entry opened =
        new Entry.Opened(
            Entry.FORMAT,
            new Entry.Terms(submission, Map.of(), Optional.empty(), Optional.empty()),
            true,
            false);
    Optional<JobRecord> record =
        JobRecord.of(
            "tag",
            List.of(opened, done(100, Moment.Kind.RELEASE), done(900, Moment.Kind.SUSPEND)),
            Map.of());

    JobState waiting = new JobState.Waiting(new WaitReason.Undecided());
    assertThat(JobHistory.history(record, job, List.of()).stream().map(Moment::state))
        .containsExactly(
            waiting, waiting, new JobState.Running(run, JobState.Phase.ACTIVE), job.state());
  }
}
