package org.qferry.migration.verify.probe;

import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.qferry.model.Dialect;
import org.qferry.scheduler.demand.Amounts;

/** One thing that a derived job asks for, and the option for it in each dialect. */
public enum Wish {
  QUEUE("-q %s", "-q %s", "--partition=%s"),
  MINUTES("-l walltime=%s", "-W %s", "--time=%s"),
  NODES("-l nodes=%s", "-n %s -R span[ptile=1]", "--nodes=%s"),
  CPUS("-l procs=%s", "-n %s", "--ntasks=%s"),
  CPUS_ON_ONE_NODE("-l nodes=1:ppn=%s", "-n %s -R span[hosts=1]", "--nodes=1 --ntasks=%s"),
  GPUS("-l nodes=1:gpus=%s", "", "--gres=gpu:%s"),
  FEATURE("-l nodes=1:%s", "-R select[%s]", "--constraint=%s"),
  ARCH("-l arch=%s", "", ""),
  MEGABYTES("-l mem=%smb", "-R rusage[mem=%sMB]", "--mem=%sM"),
  MEGABYTES_PER_PROCESS("-l pmem=%smb", "-M %sMB", "--mem-per-cpu=%sM"),
  ACCOUNT("-A %s", "-P %s", "--account=%s"),
  QOS("-l qos=%s", "", "--qos=%s"),
  ELEMENTS("-t 1-%s", "-J probe[1-%s]", "--array=1-%s"),
  EXCLUSIVE("", "-x", "--exclusive"),
  NOT_RERUNNABLE("-r n", "", ""),
  /** Its output goes to files of that name, and no mail to its owner. */
  NAME("-N %s -m n", "-J %s -o %s.o%J -e %s.e%J", ""),
  HELD("-h", "-H", "--hold"),
  INTERACTIVE("-I", "-I", "");

  /** Each of these says all there is to say about a job's nodes, so a job has one at most. */
  static final Set<Wish> SIZES = EnumSet.of(NODES, CPUS, CPUS_ON_ONE_NODE, GPUS, FEATURE);

  private final String qsub;
  private final String bsub;
  private final String sbatch;

  Wish(String qsub, String bsub, String sbatch) {
    this.qsub = qsub;
    this.bsub = bsub;
    this.sbatch = sbatch;
  }

  /** None if the dialect cannot say it. */
  List<String> words(Dialect dialect, String value) {
    String pattern =
        switch (dialect) {
          case PBS ->
              this == MINUTES
                  ? qsub.formatted(Amounts.of(Duration.ofMinutes(Long.parseLong(value))))
                  : qsub;
          case LSF -> bsub;
          case SLURM -> sbatch;
        };
    return Stream.of(pattern.split(" "))
        .filter(word -> !word.isEmpty())
        .map(word -> word.replace("%s", value))
        .toList();
  }
}
