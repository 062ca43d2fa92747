package org.qferry.dialects.slurm.site;

/**
 * The files that a converted slurm.conf includes once slurmdbd is up. Their names start alike, so
 * that one edit switches them all on.
 */
public final class AccountingFiles {
  public static final String MAIN = "accounting.conf";

  /** With a partition's name after it, the file that gives that partition its QOS. */
  public static final String FOR_PARTITION = MAIN + ".for_";

  /** Keeps the partitions after it from inheriting the QOS of the one before. */
  public static final String RESET = MAIN + ".reset";

  /** What the admin runs to switch them on. */
  public static final String SWITCH_ON =
      "sed -i 's/^#Include accounting.conf/Include accounting.conf/' /etc/slurm/slurm.conf";

  private AccountingFiles() {}
}
