package org.qferry.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TeachingTest {
  /** Between them, these use every value that an equivalent can name. */
  private static final String EQUIVALENTS =
      """
      qstat -a -i 1 batch => squeue --long --jobs=1 --partition=batch --states=PENDING
      qselect -s QR -q batch => squeue --noheader --format=%i --partition=batch --states=PENDING,RUNNING
      qalter -N new -l walltime=10:00 1 => scontrol update JobId=1 JobName=new TimeLimit=00:10:00
      qmove batch 1 => scontrol update JobId=1 Partition=batch
      qstop @head => scontrol update PartitionName=batch State=DOWN
      qsig -s suspend 1 => scontrol suspend 1
      qpeek 1 => tail slurm-1.out  # Slurm writes output in place, as the job runs
      pbsnodes -l up => sinfo --Node
      pbsnodes -o :none => # scontrol update needs to be told what to act on, by its id or name
      setspri 5 1 => scontrol update JobId=1 Priority=1000000005
      sethold ALL => scontrol hold 1
      releaseres 'a b' => scontrol delete 'ReservationName=a b'
      bjobs -l 1 => scontrol show job 1
      bjobs -u ann -p -q batch => squeue --user=ann --states=PD --partition=batch
      bhist -u all => sacct --allusers
      bstop 1 => scontrol hold 1
      bswitch batch 1 => scontrol update JobId=1 Partition=batch
      bqueues batch => sinfo --summarize --partition=batch
      busers all => sacctmgr show associations
      lshosts => sinfo --Node --long
      badmin qact batch => scontrol update PartitionName=batch State=UP
      badmin hclose -C fan n9 => scontrol update NodeName=n9 State=DRAIN Reason=fan
      qdel all => scancel 1
      """;

  @RegisterExtension final TestSite site = new TestSite();

  @Test
  void eachCommandShowsItsEquivalent() {
    site.sh("qsub -h gate");
    for (String row : EQUIVALENTS.lines().toList()) {
      List<String> sides = List.of(row.split(" => "));
      assertThat(site.run("QFERRY_TEACH=1 " + sides.get(0)).err().lines())
          .as(sides.get(0))
          .startsWith("slurm: " + sides.get(1));
    }
  }
}
