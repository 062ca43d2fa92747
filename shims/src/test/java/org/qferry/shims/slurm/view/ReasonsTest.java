package org.qferry.shims.slurm.view;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.JobId;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.Submission;
import org.qferry.model.job.WaitReason;
import org.qferry.model.quantity.Umask;
import org.qferry.model.request.JobRequest;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.source.Origin;
import org.qferry.model.user.Account;
import org.qferry.model.user.Submitter;

class ReasonsTest {
  /** The names are those in Slurm 22.05's library. */
  @ParameterizedTest
  @CsvSource({
    "JOBS, USER, AssocMaxJobsLimit",
    "CPUS, USER, AssocGrpCpuLimit",
    "JOBS, GROUP, AssocGrpJobsLimit",
    "MEGABYTES, ACCOUNT, AssocGrpMemLimit",
    "JOBS, QUEUE, QOSGrpJobsLimit",
    "CPU_SECONDS, QOS, QOSGrpCPURunMinutesLimit",
    "CPUS, QUEUE USER, QOSMaxCpuPerUserLimit",
    "JOBS, QUEUE USER, QOSMaxJobsPerUserLimit"
  })
  void aJobOverItsQuotaNamesTheLimit(Quota.Measure measure, String dimensions, String reason) {
    Scope party = new Scope(Map.of());
    for (String dimension : dimensions.split(" ")) {
      party = party.and(Scope.Dimension.valueOf(dimension), "x");
    }
    Account ann = new Account("ann", 1000, "chem", 1000, List.of("chem"), "/home/ann", "/bin/sh");
    Submission submission =
        new Submission(
            1,
            JobRequest.empty(Dialect.SLURM),
            new Submitter(ann, "head", Bytes.of("/"), new Umask(0)),
            Instant.EPOCH,
            "x",
            List.of("x"),
            List.of());
    WaitReason over =
        new WaitReason.OverQuota(
            new Quota(party, measure, 1, new Origin.Default("the site")), party, 1, 1);

    assertThat(
            SlurmReasons.of(
                new Job(JobId.of(1), submission, new JobState.Waiting(over), Set.of(), 0, 0)))
        .isEqualTo(reason);
  }
}
