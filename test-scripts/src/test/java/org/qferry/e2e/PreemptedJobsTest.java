package org.qferry.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PreemptedJobsTest {
  @RegisterExtension final TestSite site = new TestSite();

  /** Returns the id of the job that is preempted. */
  private String preempt(String mode) throws IOException {
    site.startWith(
        1,
        100,
        "PreemptType=preempt/partition_prio",
        "PreemptMode=" + mode,
        "PartitionName=top Nodes=ALL PriorityTier=2");
    String low =
        site.sh("echo \"echo \\$\\$ >>$PWD/pids; $PWD/gate low\" | qsub -j oe -o low.out")
            .split("\\.")[0];
    site.await("test -e up.low");
    site.sh("echo \"$PWD/gate top\" | qsub -q top -j oe -o top.out");
    site.await("test -e up.top");
    return low;
  }

  @Test
  void aRequeuedJobRunsAgain() throws IOException {
    String low = preempt("REQUEUE");
    assertThat(site.sh("squeue -h -o %T -j " + low)).isEqualTo("PENDING");

    site.sh("touch go");
    site.awaitIdle();

    assertThat(site.read("pids").lines()).hasSize(2);
    assertThat(site.sh("qstat -f " + low)).contains("exit_status = 0");
  }

  @Test
  void aSuspendedJobGoesOnAfterARestart() throws IOException {
    String low = preempt("SUSPEND,GANG");
    site.await("grep -q '^State:.T' /proc/$(cat pids)/status");
    site.sh("qferry stop; qferry start");
    assertThat(site.run("qferry why " + low).out()).contains("was preempted");

    site.sh("touch go");
    site.awaitIdle();

    assertThat(site.read("pids").lines()).hasSize(1);
    assertThat(site.sh("qstat -f " + low)).contains("exit_status = 0");
  }
}
