package org.qferry.model.site;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.qferry.model.site.policy.Party;
import org.qferry.model.site.policy.Preemption;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.Reservation;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.site.policy.Share;
import org.qferry.model.site.policy.Weights;
import org.qferry.model.source.Key;
import org.qferry.model.source.Settings;

/** A site's rules for sharing the cluster among its users. */
public final class Policy {
  /** If not set, jobs of one tier go in the order of their arrival. */
  public static final Key<Site, Settings<Weights>> WEIGHTS = new Key<>("priority_weights");

  /** The most that a component or a factor can count, before its weight is applied. */
  public static final Key<Site, Settings<Weights>> CAPS = new Key<>("priority_caps");

  /** The factors that are scaled to lie between 0 and 1 before they are weighted. */
  public static final Key<Site, List<Key<Weights, Long>>> SCALED = new Key<>("scaled_factors");

  /** The wait at which a scaled {@link Weights#WAIT} reaches 1. */
  public static final Key<Site, Duration> FULL_WAIT = new Key<>("full_wait");

  /** {@link Weights#SIZE} is greatest for the smallest jobs. */
  public static final Key<Site, Boolean> FAVOUR_SMALL = new Key<>("favour_small");

  /** A priority below 1 stands, rather than be raised to 1. */
  public static final Key<Site, Boolean> NEGATIVE_PRIORITIES = new Key<>("negative_priorities");

  /** If not set, past use is not counted. */
  public static final Key<Site, Usage> USAGE = new Key<>("usage");

  /** Use is summed in windows of this length. */
  public static final Key<Site, Duration> USAGE_WINDOW = new Key<>("usage_window");

  public static final Key<Site, Integer> USAGE_WINDOWS_KEPT = new Key<>("usage_windows_kept");

  /** What a window counts for, against the one after it. */
  public static final Key<Site, Double> USAGE_DECAY = new Key<>("usage_decay");

  /** For use that decays evenly, with no windows. */
  public static final Key<Site, Duration> USAGE_HALF_LIFE = new Key<>("usage_half_life");

  /** A share's term is one less use over target, rather than target less use. */
  public static final Key<Site, Boolean> RELATIVE_SHARES = new Key<>("relative_shares");

  public static final Key<Site, List<Share>> SHARES = new Key<>("shares");
  public static final Key<Site, List<Quota>> QUOTAS = new Key<>("quotas");

  /**
   * The parties to which a quota for "each" does not apply. Each has the limit {@link Quota#NONE}.
   */
  public static final Key<Site, List<Quota>> EXEMPTIONS = new Key<>("exemptions");

  /**
   * Quotas that follow from other settings. They hold beside {@link #QUOTAS}: none takes the place
   * of another, and no command lists them.
   */
  public static final Key<Site, List<Quota>> IMPLIED_QUOTAS = new Key<>("implied_quotas");

  /** A job counts towards every group of its owner's, and not towards its own group alone. */
  public static final Key<Site, Boolean> ALL_GROUPS_COUNT = new Key<>("all_groups_count");

  /** A job gets its default QOS if it names one that none of its parties may use. */
  public static final Key<Site, Boolean> QOS_BY_LIST = new Key<>("qos_by_list");

  public static final Key<Site, List<Preemption>> PREEMPTIONS = new Key<>("preemptions");

  /** If not set, {@link Preemption.Action#REQUEUE}. */
  public static final Key<Site, Preemption.Action> PREEMPT_ACTION = new Key<>("preempt_action");

  /** If not set, {@link Preemption.NotRerunnable#SPARED}. */
  public static final Key<Site, Preemption.NotRerunnable> PREEMPT_NOT_RERUNNABLE =
      new Key<>("preempt_not_rerunnable");

  /** A job does not give way to one of lower priority. */
  public static final Key<Site, Boolean> PREEMPT_BY_PRIORITY = new Key<>("preempt_by_priority");

  /** Where a user's name is expected, one that no user has stands for a Unix group. */
  public static final Key<Site, Boolean> NAMES_MAY_BE_UNIX_GROUPS =
      new Key<>("names_may_be_unix_groups");

  public static final Key<Site, List<Party>> PARTIES = new Key<>("parties");
  public static final Key<Site, List<Reservation>> RESERVATIONS = new Key<>("reservations");

  /** Limits that each job must keep by itself, whatever else runs. */
  public static final Key<Site, List<Quota>> JOB_LIMITS = new Key<>("job_limits");

  /** Parts that all whom {@link #SHARES} do not name divide among them. */
  public static final Key<Site, List<Share>> SHARES_OF_THE_REST = new Key<>("shares_of_the_rest");

  /**
   * Users stand under accounts, as in Slurm. Fair share ranks accounts and then their users, a user
   * has the priority of their account, and a limit of a QOS overrides theirs.
   */
  public static final Key<Site, Boolean> ASSOCIATIONS = new Key<>("associations");

  /**
   * If set, a job may name only the account of its owner's group, or one that lists its owner or
   * {@link Scope#EACH}.
   */
  public static final Key<Site, Map<String, List<String>>> ACCOUNT_MEMBERS =
      new Key<>("account_members");

  /** If set, a job may name any account, but is charged to it only if it is one of these. */
  public static final Key<Site, List<String>> CHARGED_ACCOUNTS = new Key<>("charged_accounts");

  /** A job that names this account is charged as one that names none is. */
  public static final Key<Site, String> DEFAULT_PROJECT = new Key<>("default_project");

  /** A job that uses more memory than it has asked for is ended. */
  public static final Key<Site, Boolean> MEMORY_IS_ENFORCED = new Key<>("memory_is_enforced");

  /** How many of each counted resource a user's running jobs may hold together. */
  public static final Key<Site, Map<String, Long>> COUNTED_PER_USER = new Key<>("counted_per_user");

  /** How long a job may run past its walltime. */
  public static final Key<Site, Duration> OVERRUN = new Key<>("overrun");

  /** What counts as use. */
  public enum Usage {
    CPU_TIME_HELD,
    /** A job's largest fraction of any resource, in CPUs, for the time that it is held. */
    CPU_EQUIVALENTS_HELD,
    CPU_TIME_USED
  }

  private Policy() {}
}
