package org.qferry.dialects;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.Limits;
import org.qferry.model.site.Node;
import org.qferry.model.site.Placing;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Sourced;

class SlurmSiteTest {
  private static Site read(String slurmConf) {
    SiteReading reading = Sites.of("slurm.conf", slurmConf);
    assertThat(reading.diagnostics()).isEmpty();
    return reading.site();
  }

  @Test
  void aBareNodeHasOneCpuAndOneMegabyteByDefault() {
    Node node = read("NodeName=n1").nodes().get(0);
    assertThat(node.sourced(Node.CPUS)).contains(new Sourced<>(1, new Origin.Default("Slurm")));
    assertThat(node.get(Node.MEMORY)).contains(Memory.ofMegabytes(1));
  }

  @ParameterizedTest
  @CsvSource({
    "CPUs=8, 8, 8, 1, 1",
    "Procs=8 CoresPerSocket=4, 8, 2, 4, 1",
    "Sockets=2 CoresPerSocket=4 ThreadsPerCore=2, 16, 2, 4, 2",
    "CPUs=8 Sockets=2 CoresPerSocket=4 ThreadsPerCore=2, 8, 2, 4, 2",
    "Boards=2 SocketsPerBoard=2 CoresPerSocket=3, 12, 4, 3, 1"
  })
  void whatIsLeftOutOfATopologyIsWorkedOut(
      String keys, int cpus, int sockets, int cores, int threads) {
    Node node = read("NodeName=n1 " + keys).nodes().get(0);
    assertThat(node.cpus()).isEqualTo(cpus);
    assertThat(node.get(Node.TOPOLOGY)).contains(new Node.Topology(sockets, cores, threads));
  }

  @Test
  void defaultLinesNodeSetsAndContinuationsApply() {
    Site site =
        read(
            """
            PartitionName=DEFAULT MaxTime=1-12
            partitionname=fast Nodes=quick,\\
            n3 default=yes   # the nodes come later
            NodeName=DEFAULT CPUs=4
            NodeName=n[1-2] Feature=ib
            NodeName=n3 CPUs= 2
            NodeSet=quick Feature=ib
            """);
    Queue fast = site.queues().get(0);
    assertThat(fast.list(Queue.NODES)).containsExactly("n1", "n2", "n3");
    assertThat(fast.list(Queue.JOB_DEFAULTS).get(0).get(Limits.WALLTIME))
        .contains(Duration.ofHours(36));
    assertThat(site.nodes()).extracting(Node::cpus).containsExactly(4, 4, 2);
    assertThat(site.list(Site.DEFAULT_QUEUES)).containsExactly("fast");
  }

  @ParameterizedTest
  @CsvSource({
    "select/linear, CR_Memory, NODE, true",
    "select/cons_res, CR_CPU, CPU, false",
    "select/cons_tres, CR_Socket_Memory, SOCKET, true",
    "select/cons_tres, CR_Memory, NONE, true"
  })
  void theSelectPluginSetsTheUnit(
      String type, String parameters, Placing.Unit unit, boolean memory) {
    Site site = read("SelectType=" + type + "\nSelectTypeParameters=" + parameters);
    assertThat(site.get(Placing.UNIT)).contains(unit);
    assertThat(site.is(Placing.MEMORY_IS_CONSUMED)).isEqualTo(memory);
  }

  @Test
  void gresConfTiesGpusToCores() {
    Site site =
        Sites.of(
                "slurm.conf", "NodeName=g CPUs=4 Gres=gpu:k20:2",
                "gres.conf",
                    "Name=gpu Type=k20 File=/dev/nvidia0 Cores=0-1\nName=gpu Type=k20 File=/dev/nvidia1 Cores=2,3")
            .site();
    assertThat(site.nodes().get(0).list(Node.GPUS))
        .extracting(Node.Gpu::cores)
        .containsExactly(List.of(0, 1), List.of(2, 3));
  }

  @Test
  void anIncludeIsFoundByItsNameAndALoopIsRefused() {
    SiteReading reading =
        Sites.of(
            "slurm.conf", "include /etc/slurm/nodes.conf\nInclude gone.conf",
            "nodes.conf", "NodeName=n1\nInclude slurm.conf");
    assertThat(reading.site().nodes()).hasSize(1);
    assertThat(Sites.codes(reading.diagnostics()))
        .containsExactly("2:1 include-loop", "2:1 missing-include");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "NodeName=n1 CPUs=many | 1:13 bad-setting",
        "NodeName=n[3-1] | 1:1 bad-setting",
        "NodeName=n1 Gres=gpu:9G | 1:13 bad-setting",
        "NodeName=n1,n1 | 1:1 defined-twice",
        "KilWait=3 | 1:1 unknown-key",
        "KillWait= | 1:1 no-value",
        "KillWait 3 | 1:10 site-syntax"
      })
  void aMistakeIsReportedAtItsPlace(String line, String finding) {
    assertThat(Sites.codes(Sites.of("slurm.conf", line).diagnostics())).containsExactly(finding);
  }

  @Test
  void eachNodeGetsItsOwnAddress() {
    SiteReading reading =
        Sites.of(
            "slurm.conf",
            "NodeName=n[1-2] NodeAddr=10.0.0.[11-12]\nNodeName=n3\nNodeName=n4 NodeAddr=fd00::4\n");
    assertThat(reading.diagnostics()).isEmpty();
    assertThat(reading.site().nodes())
        .extracting(node -> node.get(Node.ADDRESS).orElse("none"))
        .containsExactly("10.0.0.11", "10.0.0.12", "none", "fd00::4");
  }
}
