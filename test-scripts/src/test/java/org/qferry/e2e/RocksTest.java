package org.qferry.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A Rocks cluster with the Slurm roll, whose files Rocks writes anew at each change. */
class RocksTest {
  @RegisterExtension final TestSite site = new TestSite();

  @Test
  void aReinstalledNodeAndANewHeadAddressAreTakenUpWithJobsRunning() throws IOException {
    site.write(
        "site/slurm.conf",
        """
        SelectType=select/cons_res
        SelectTypeParameters=CR_Core
        include /etc/slurm/headnode.conf
        include /etc/slurm/nodenames.conf
        PartitionName=CLUSTER Default=YES Nodes=ALL
        """);
    site.write("site/headnode.conf", "ControlMachine=front\nControlAddr=10.1.1.1\n");
    site.write("site/nodenames.conf", node(0));
    site.sh("qferry start --site site");
    String old = site.sh("echo \"$PWD/gate old\" | qsub -l nodes=1:ppn=2 -j oe -o old.out");
    site.await("test -e up.old");
    site.sh("echo \"$PWD/gate new\" | qsub -j oe -o new.out");
    assertThat(site.sh("squeue -h -o %T | sort | xargs")).isEqualTo("PENDING RUNNING");

    site.write("site/headnode.conf", "ControlMachine=front\nControlAddr=10.2.0.1\n");
    site.write("site/nodenames.conf", node(0) + node(1));
    site.sh("scontrol reconfigure");

    site.await("test -e up.new");
    assertThat(site.sh("squeue -h -S i -o '%T %N'"))
        .isEqualTo("RUNNING compute-0-0\nRUNNING compute-0-1");
    assertThat(site.sh("pbsnodes compute-0-1")).contains("np = 2").contains("rack-0");
    site.sh("touch go");
    site.awaitIdle();
    assertThat(old).endsWith(".front");
    assertThat(site.sh("qstat -f " + old)).contains("exit_status = 0");
  }

  @Test
  void theHostListGivesTheComputeNodes() throws IOException {
    String hosts =
        """
        HOST         MEMBERSHIP    CPUS RACK RANK RUNACTION INSTALLACTION
        front:       Frontend      8    0    0    os        install
        nas-0-0:     NAS Appliance 4    0    0    os        install
        compute-0-0: Compute       2    0    0    os        install
        """;
    site.write(
        "site/qmgr.conf", "create queue default\nset queue default queue_type = Execution\n");
    site.write("site/rocks.txt", hosts);
    site.sh("qferry start --site site");
    assertThat(site.sh("sinfo -hN -o '%N %c %f'")).isEqualTo("compute-0-0 2 rack-0");

    site.write("site/rocks.txt", hosts + "compute-1-0: Compute 4 1 0 os install\n");
    site.sh("scontrol reconfigure");
    assertThat(site.sh("sinfo -hN -o '%N %c %f'"))
        .isEqualTo("compute-0-0 2 rack-0\ncompute-1-0 4 rack-1");
  }

  private static String node(int rank) {
    return "NodeName=compute-0-%d NodeAddr=10.1.255.%d CPUs=2 Weight=%d Feature=rack-0,2CPUs\n"
        .formatted(rank, 254 - rank, 20480000 + rank);
  }
}
