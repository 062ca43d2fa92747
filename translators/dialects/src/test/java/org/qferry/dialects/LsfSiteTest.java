package org.qferry.dialects;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.qferry.model.Dialect;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Limits;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Node;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;

class LsfSiteTest {
  private static final String CLUSTER =
      """
      Begin Host
      HOSTNAME type  server RESOURCES
      a1       linux 1      (ib)
      a2       linux 1      ()
      b1       arm   1      (ib)
      desk     linux 0      ()
      End Host
      """;

  private static Queue queue(String keys) {
    SiteReading reading =
        Sites.of(
            "lsf.cluster.x",
            CLUSTER,
            "lsb.hosts",
            "Begin HostGroup\nGROUP_NAME GROUP_MEMBER\nrack (a*)\nEnd HostGroup",
            "lsb.queues",
            "begin queue\nQUEUE_NAME = q\n" + keys + "\nend queue");
    assertThat(reading.diagnostics()).isEmpty();
    return reading.site().queues().get(0);
  }

  @Test
  void theRecordedSiteIsRead() {
    Site site = Sites.recorded("openlava").site();
    assertThat(site.nodes()).extracting(Node::cpus).containsExactly(0, 4, 4, 4);
    assertThat(site.get(Site.COUNTED)).contains(Map.of("lic", 3L));
    assertThat(site.node("n03").orElseThrow().get(Node.COUNTED)).contains(Map.of("gpu", 2L));
    assertThat(site.queue("chem").orElseThrow().list(Queue.USERS))
        .containsExactly("user1", "user2");
    assertThat(site.get(Site.USER_GROUPS).orElseThrow().get("staff"))
        .containsExactly("user1", "user2", "user3");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "HOSTS = rack; a1 a2",
        "HOSTS = all ~a2; a1 b1",
        "HOSTS = others b1+2; b1 a1 a2",
        "HOSTS = a[1-2]; a1 a2",
        "RES_REQ = select[ib && type==linux]; a1",
        "RES_REQ = !ib || type==arm; a2 b1"
      })
  void hostsAreWorkedOut(String key, String hosts) {
    assertThat(String.join(" ", queue(key).list(Queue.NODES))).isEqualTo(hosts);
  }

  @Test
  void twoValuesAreADefaultAndALimit() {
    Queue queue = queue("RUNLIMIT = 30 2:00/a1\nPROCLIMIT = 2 4 8");
    JobRequest defaults =
        JobRequest.empty(Dialect.LSF).withDefaults(queue.list(Queue.JOB_DEFAULTS));
    assertThat(defaults.get(Limits.WALLTIME)).contains(Duration.ofMinutes(30));
    assertThat(defaults.chunks().get(0).fewestTasks()).isEqualTo(4);
    assertThat(queue.get(Queue.MAXIMUM).orElseThrow().get(Bounds.WALLTIME))
        .contains(Duration.ofHours(2));
    assertThat(queue.get(Queue.MINIMUM).orElseThrow().get(Bounds.CPUS)).contains(2);
  }

  @Test
  void lshostsGivesCpusAndMemoryRoundedDown() {
    Site site =
        Sites.of(
                "lsf.cluster.x",
                CLUSTER,
                "hosts.txt",
                "HOST_NAME type model cpuf ncpus maxmem maxswp server RESOURCES\na1 linux X 1.0 8 15.9G 2G Yes (ib)\na2 linux X 1.0 - - - Yes ()")
            .site();
    assertThat(site.nodes().get(0).cpus()).isEqualTo(8);
    assertThat(site.nodes().get(0).get(Node.MEMORY).orElseThrow().megabytes())
        .isBetween(16_229L, 16_231L);
    assertThat(site.nodes().get(1).has(Node.MEMORY)).isFalse();
  }

  @Test
  void limitsAreForAGroupOrForEachMember() {
    Site site =
        Sites.of(
                "lsb.users",
                    "Begin UserGroup\nGROUP_NAME GROUP_MEMBER\ng (ann bob)\nEnd UserGroup\nBegin User\nUSER_NAME MAX_JOBS\ng 9\ng@ 5\nann 2\ndefault 7\nEnd User",
                "lsb.resources",
                    "Begin Limit\nNAME = l\nPER_USER = all\nQUEUES = q\nJOBS = 3\nEnd Limit")
            .site();
    assertThat(site.list(Policy.QUOTAS))
        .extracting(quota -> quota.scope() + " " + quota.limit())
        .containsExactly(
            "group g 9", "user ann 2", "user bob 5", "each user 7", "each user and queue q 3");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "Begin Queue;QUEUE_NAME = q | 1:1 site-syntax",
        "Begin Queue;PRIORITY = 1;End Queue | 1:1 site-syntax",
        "Begin Queue;QUEUE_NAME = q;RUNLIMIT = soon;End Queue | 3:1 bad-setting",
        "Begin Queue;QUEUE_NAME = q;PRIORTY = 1;End Queue | 3:1 unknown-key",
        "Begin User;USER_NAME MAX_JOBS;ann;End User | 3:1 site-syntax"
      })
  void aMistakeIsReportedAtItsLine(String lines, String finding) {
    assertThat(Sites.codes(Sites.of("lsb.queues", lines.replace(';', '\n')).diagnostics()))
        .containsExactly(finding);
  }
}
