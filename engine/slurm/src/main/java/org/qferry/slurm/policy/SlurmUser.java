package org.qferry.slurm.policy;

/**
 * A user of Slurm's database, as slurmctld knows them.
 *
 * @param account their default one
 * @param level {@code None}, {@code Operator} or {@code Administrator}
 */
public record SlurmUser(String account, String level) {
  public static final String NONE = "None";
  public static final String OPERATOR = "Operator";
  public static final String ADMINISTRATOR = "Administrator";
}
