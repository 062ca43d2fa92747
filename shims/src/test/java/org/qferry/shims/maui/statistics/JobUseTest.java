package org.qferry.shims.maui.statistics;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.qferry.model.site.policy.Scope;

class JobUseTest {
  private static final String START =
      "user=ann group=chem jobname=a queue=short ctime=50 qtime=50 etime=100 start_count=1 start=400 owner=ann@head exec_host=n01/0-3 Resource_List.walltime=00:10:00 ";

  @Test
  void anEndInTheLogGivesMauisFigures() {
    JobUse job =
        JobUse.inLog(
                "01/01/1970 00:11:40;E;7[2].head;"
                    + START
                    + "total_execution_slots=4 unique_node_count=1 end=700 Exit_status=3 resources_used.cput=600")
            .orElseThrow();

    assertThat(List.of(job.id(), job.name(Scope.Dimension.USER), job.name(Scope.Dimension.QUEUE)))
        .containsExactly("7[2]", "ann", "short");
    assertThat(
            List.of(
                job.waited(), job.dedicated(), job.requested(), job.accuracy(), job.expansion()))
        .containsExactly(300.0, 1200.0, 2400.0, 0.5, 1.0);
    assertThat(JobUse.efficiency(List.of(job))).hasValue(50);
    assertThat(job.isSuccessful()).isTrue();
  }

  @Test
  void aStartAndALineThatIsCutShortAreNoJobs() {
    assertThat(JobUse.inLog("01/01/1970 00:06:40;S;7.head;" + START)).isEmpty();
    assertThat(JobUse.inLog("01/01/1970 00:11:40;E;7.head;" + START + "total_exec")).isEmpty();
  }
}
