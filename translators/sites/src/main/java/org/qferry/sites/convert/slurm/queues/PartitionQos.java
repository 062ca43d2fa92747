package org.qferry.sites.convert.slurm.queues;

import java.util.Optional;
import org.qferry.dialects.slurm.site.AccountingFiles;
import org.qferry.sites.convert.output.Conf;
import org.qferry.sites.convert.output.NewFile;
import org.qferry.sites.convert.output.Output;
import org.qferry.sites.convert.slurm.policy.AccountsScript;

/**
 * Gives partitions their QOS only once accounting is on.
 *
 * <p>From 25.11, slurmctld does not start if a partition names a QOS and there is no slurmdbd. A
 * partition cannot be defined twice, and an Include cannot hold part of a line, so each QOS comes
 * from a {@code PartitionName=DEFAULT} line that is included just above its partition.
 */
final class PartitionQos {
  private final Output out;
  private final Conf conf;
  private boolean isInherited;

  PartitionQos(Output out, Conf conf) {
    this.out = out;
    this.conf = conf;
  }

  /** To be called just before the partition's line is written. */
  void give(String partition, Optional<String> qos) {
    if (qos.isPresent()) {
      include(AccountingFiles.FOR_PARTITION + partition, qos.get(), "the limits of " + partition);
      isInherited = true;
    } else {
      reset();
    }
  }

  /** A default cannot be taken back, only replaced. */
  void reset() {
    if (isInherited) {
      include(AccountingFiles.RESET, AccountsScript.QOS_WITHOUT_LIMITS, "no limits");
      isInherited = false;
    }
  }

  private void include(String name, String qos, String limits) {
    Conf included = new Conf(out, name);
    included.comment("Included by slurm.conf once slurmdbd is up. Written by qferry convert.");
    included.comment("The partitions below the Include get this QOS, which has " + limits + ".");
    included.line("PartitionName=DEFAULT QOS=" + qos);
    out.add(NewFile.text(name, "names the QOS with " + limits, included.text()));
    conf.line("#Include " + name);
  }
}
