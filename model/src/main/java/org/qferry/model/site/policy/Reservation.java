package org.qferry.model.site.policy;

import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.qferry.model.source.HasSettings;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Settings;

/** Nodes that are kept, always or at set times, for jobs that meet any one of its lists. */
public record Reservation(String name, Origin origin, Settings<Reservation> settings)
    implements HasSettings<Reservation> {
  public static final Key<Reservation, List<String>> NODES = new Key<>("nodes");

  /** How many nodes, where not all of {@link #NODES} or of the site. */
  public static final Key<Reservation, Integer> NODE_COUNT = new Key<>("node_count");

  public static final Key<Reservation, List<String>> FEATURES = new Key<>("features");

  /** If not set, {@link Period#DAY}. */
  public static final Key<Reservation, Period> PERIOD = new Key<>("period");

  /** Of a daily one. If not set, all. */
  public static final Key<Reservation, List<DayOfWeek>> DAYS = new Key<>("days");

  /** From midnight, or from the start of Sunday. */
  public static final Key<Reservation, Duration> START = new Key<>("start");

  public static final Key<Reservation, Duration> END = new Key<>("end");
  public static final Key<Reservation, List<String>> USERS = new Key<>("users");
  public static final Key<Reservation, List<String>> GROUPS = new Key<>("groups");
  public static final Key<Reservation, List<String>> ACCOUNTS = new Key<>("accounts");
  public static final Key<Reservation, List<String>> QUEUES = new Key<>("queues");
  public static final Key<Reservation, List<String>> QOS = new Key<>("qos");

  /** Makes it a single stretch of time, which does not come round again. */
  public static final Key<Reservation, Instant> FROM = new Key<>("from");

  /** With {@link #FROM}. If not set, it never ends. */
  public static final Key<Reservation, Instant> UNTIL = new Key<>("until");

  /** Lets in any job that is no longer than this. */
  public static final Key<Reservation, Duration> MAX_WALLTIME = new Key<>("max_walltime");

  /** How often it comes round. */
  public enum Period {
    DAY,
    WEEK,
    /** It never ends. */
    ALWAYS
  }

  public Period period() {
    return get(PERIOD).orElse(Period.DAY);
  }

  /** Whether no job of any other queue ever runs on its nodes. */
  public boolean isForItsQueuesAlone() {
    return period() == Period.ALWAYS
        && has(QUEUES)
        && Stream.of(USERS, GROUPS, ACCOUNTS, QOS, MAX_WALLTIME).noneMatch(this::has);
  }
}
