package org.qferry.scheduler.placement;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.qferry.model.JobId;
import org.qferry.model.job.Allocation;
import org.qferry.model.job.WaitReason;
import org.qferry.model.site.Placing;
import org.qferry.model.site.Site;
import org.qferry.model.source.Origin;
import org.qferry.scheduler.queue.Rig;

/**
 * The placements in Torque's and Openlava's transcripts, and each dialect's jobs at the others'
 * sites.
 */
class OtherDialectsTest {
  @ParameterizedTest(name = "{0}: {1}")
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
      torque;   qsub -l nodes=3;                                  n01*3
      torque;   qsub -l nodes=2:ppn=3;                            n01*3 n02*3
      torque;   qsub -l nodes=n03:ppn=2+n01;                      n03*2 n01*1
      torque;   qsub -l nodes=1:ppn=4+2:ppn=4:dser;               n03*4 n01*4 n02*4
      torque;   qsub -l nodes=1:gpus=2;                           n03*1
      torque;   qsub -l procs=6;                                  n01*4 n02*2
      torque;   sbatch -N 2 -n 6;                                 n01*4 n02*2
      torque;   bsub -n 5 -R span[ptile=2];                       n01*2 n02*2 n03*1
      openlava; bsub -m 'n01+1 n02+3 n03+2' -n 6;                 n02*4 n03*2
      openlava; bsub -m 'n01+3 n02+2 n03+1' -n 5 -R span[ptile=2]; n01*2 n02*2 n03*1
      openlava; bsub -m n01 -n 2,8;                               n01*4
      openlava; bsub -R bigmem;                                   n03*1
      openlava; bsub -R 'select[ib && hname!=n01]';               n02*1
      openlava; bsub -m rack1 -R hname!=n01;                      n02*1
      openlava; bsub -m compute -R select[gpu>0];                 n03*1
      openlava; bsub -R 'select[cs && !ib && type==linux && mem>1]'; n03*1
      openlava; bsub -n 2 -R rusage[gpu=1];                       n03*2
      openlava; bsub -q whole -x -m n01 -n 2;                     n01*2
      openlava; qsub -l nodes=2:ppn=3:ib;                         n01*3 n02*3
      """)
  void places(String system, String command, String tasks) throws Exception {
    Rig rig = new Rig(Rig.recordedSite(system));
    assertThat(rig.tasks(rig.submit(command))).isEqualTo(tasks);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "qsub -l nodes=1:ppn=2+1:ppn=4; n2*2 n1*4",
        "qsub -l select=3:ncpus=2:mpiprocs=2:mem=3gb; n1*2 n2*2 n3*2",
        "bsub -n 5 -R span[ptile=2]; n1*2 n2*2 n3*1",
        "bsub -n 3,20; n1*4 n2*4 n3*4"
      })
  void placesAtASlurmSite(String command, String tasks) throws Exception {
    Rig rig = new Rig(Rig.plainSite(3));
    assertThat(rig.tasks(rig.submit(command))).isEqualTo(tasks);
  }

  @Test
  void aJobsMemoryIsSharedOutByItsCpus() throws Exception {
    Rig rig = new Rig(Rig.plainSite(2));
    Allocation held = rig.allocation(rig.submit("qsub -l nodes=1:ppn=3+1:ppn=1,mem=4gb"));
    assertThat(held.nodes())
        .extracting(share -> share.memory().megabytes())
        .containsExactly(3072L, 1024L);
  }

  @Test
  void countedResourcesAreUsedUpOnTheirNodeAndForTheCluster() throws Exception {
    Rig rig = new Rig(Rig.recordedSite("openlava"));
    JobId first = rig.submit("bsub -R rusage[gpu=2]");
    JobId forGpu = rig.submit("bsub -R rusage[gpu=1]");
    rig.submit("bsub -n 2 -R rusage[lic=3]");
    JobId forLicence = rig.submit("bsub -R rusage[lic=1]");
    assertThat(rig.reason(forGpu)).isEqualTo(new WaitReason.CountedInUse("gpu"));
    assertThat(rig.reason(forLicence)).isEqualTo(new WaitReason.CountedInUse("lic"));
    rig.exit(first, 0);
    assertThat(rig.states()).isEqualTo("FRRW");
  }

  @Test
  void whereJobsMayAlwaysPassASmallOneGoesFirst() throws Exception {
    Rig rig = new Rig(Rig.recordedSite("openlava"));
    rig.submit("bsub -m n02 -n 2");
    JobId large = rig.submit("bsub -m n02 -n 4 -q short");
    rig.submit("bsub -m n02");
    assertThat(rig.states()).isEqualTo("RWR");
    assertThat(rig.reason(large)).isEqualTo(new WaitReason.InUse(WaitReason.Shortage.CPUS));
  }

  @Test
  void plainSlotsSplitACoresThreads() throws Exception {
    Site site =
        Rig.slurmSite(
            "NodeName=n1 Sockets=1 CoresPerSocket=1 ThreadsPerCore=2",
            "PartitionName=p Nodes=n1 Default=YES");
    Rig rig = new Rig(site.with(Placing.UNIT, Placing.Unit.THREAD, new Origin.Default("the test")));
    for (String command : List.of("qsub", "bsub", "sbatch", "qsub")) {
      rig.submit(command);
    }
    assertThat(rig.states()).isEqualTo("RRWW");
  }

  /** Slurm 22.05 gives this job 18 CPUs, on three nodes. */
  @Test
  void aJobNeverGetsFewerCpusThanItAsksFor() throws Exception {
    Rig rig =
        new Rig(
            Rig.slurmSite(
                "SelectType=select/cons_res",
                "SelectTypeParameters=CR_Core",
                "NodeName=n[1-4] Sockets=2 CoresPerSocket=4",
                "PartitionName=p Nodes=ALL Default=YES"));
    assertThat(rig.tasks(rig.submit("sbatch -n 4 -c 5"))).isEqualTo("n1*1 n2*1 n3*1 n4*1");
  }
}
