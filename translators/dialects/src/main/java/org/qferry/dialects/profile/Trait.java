package org.qferry.dialects.profile;

/** A way in which one batch system differs from another. */
public enum Trait {
  /** Its scripts are translated, and its sites converted. */
  LEGACY,
  /** The submit command takes its operands for a command to run, and not for a script. */
  SUBMITS_COMMANDS,
  /** The submit command prints the job's id and nothing else. */
  PRINTS_BARE_ID,
  /** Directives count wherever they stand, in a script of any language. */
  READS_LATE_DIRECTIVES,
  /** Naming variables on the command line adds to what the script's directives export. */
  ADDS_TO_EXPORTS,
  /** A script without #! is run by its owner's login shell, and not by /bin/sh. */
  RUNS_LOGIN_SHELL,
  /** The submit command tells the job where it came from, in PBS_O_WORKDIR and its kin. */
  SETS_PBS_O_VARIABLES,
  /** A job's output is spooled, and reaches its file when the job ends. */
  SPOOLS_OUTPUT,
  /** The site chooses the unit of sizes that have no suffix. */
  SITE_SETS_SIZE_UNIT,
  /** A request does not show whether a counted resource is a licence or belongs to nodes. */
  NAMES_LICENCES_LIKE_NODE_RESOURCES,
  /** The count of tasks for a node is only a ceiling. */
  TASKS_PER_NODE_IS_CEILING,
  /** The prologue and the epilogue get the job's particulars as arguments. */
  HOOKS_TAKE_ARGUMENTS,
  /** A queue's bound on a job's memory says nothing of that for each process, nor the reverse. */
  BOUNDS_EACH_MEMORY_APART,
  /** A priority factor's weight is multiplied by that of its group of factors. */
  MULTIPLIES_WEIGHTS,
  /** The mail program is called as mail(1) is, and not as sendmail. */
  MAILS_WITH_SUBJECT_OPTION,
  /** The accounting log says which of a host's slots a job had, and not only how many. */
  LOGS_NUMBER_SLOTS,
  /** Its owner may have a job that has failed run again, whether or not it was rerunnable. */
  REQUEUES_FAILED_JOBS
}
