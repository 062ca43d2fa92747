package org.qferry.local;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.qferry.cluster.Rights;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Change;
import org.qferry.model.job.Allocation;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.Run;
import org.qferry.model.job.Submission;
import org.qferry.model.quantity.Umask;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Timing;
import org.qferry.model.source.Origin;
import org.qferry.model.user.Account;
import org.qferry.model.user.Submitter;

class RightsTest {
  private static final Origin ASKED = new Origin.CommandLine("x");
  private static final Account ANN = account("ann", 1000);
  private static final JobRequest NOTHING = JobRequest.empty(Dialect.SLURM);

  private static Account account(String user, long uid) {
    return new Account(user, uid, "users", 100, List.of("users"), "/home/" + user, "/bin/sh");
  }

  private static Job runningForAnHour(Job.Hold... holds) {
    Submitter submitter = new Submitter(ANN, "head", Bytes.of("/"), new Umask(022));
    Submission submission =
        new Submission(1, NOTHING, submitter, Instant.EPOCH, "q", List.of("q"), List.of());
    Run run =
        new Run(
            1,
            "q",
            new Allocation(List.of(), Map.of()),
            Instant.EPOCH,
            Optional.of(Duration.ofHours(1)));
    return new Job(
        JobId.of(1),
        submission,
        new JobState.Running(run, JobState.Phase.ACTIVE),
        Set.of(holds),
        1,
        1);
  }

  private static Change walltime(Duration limit) {
    return new Change.Alter(NOTHING.with(Limits.WALLTIME, limit, ASKED), Set.of());
  }

  @Test
  void onlyItsOwnerMayTouchAJob() {
    assertThat(Rights.allow(ANN, runningForAnHour(), new Change.Cancel())).isTrue();
    assertThat(Rights.allow(account("ann", 1001), runningForAnHour(), new Change.Cancel()))
        .isFalse();
  }

  @Test
  void anOwnerCannotLiftAManagersHold() {
    Change releaseAll = new Change.Release(EnumSet.allOf(Job.Hold.class));

    assertThat(Rights.allow(ANN, runningForAnHour(Job.Hold.USER), releaseAll)).isTrue();
    assertThat(Rights.allow(ANN, runningForAnHour(Job.Hold.SYSTEM), releaseAll)).isFalse();
  }

  @Test
  void anOwnerMayAskForLessButNotForMore() {
    Job job = runningForAnHour();

    assertThat(Rights.allow(ANN, job, walltime(Duration.ofMinutes(59)))).isTrue();
    assertThat(Rights.allow(ANN, job, walltime(Duration.ofMinutes(61)))).isFalse();
    assertThat(Rights.allow(ANN, job, new Change.Alter(NOTHING, Set.of(Limits.WALLTIME))))
        .isFalse();
    assertThat(
            Rights.allow(ANN, job, new Change.Alter(NOTHING.with(Timing.NICE, 1, ASKED), Set.of())))
        .isTrue();
    assertThat(
            Rights.allow(
                ANN, job, new Change.Alter(NOTHING.with(Timing.NICE, -1, ASKED), Set.of())))
        .isFalse();
  }
}
