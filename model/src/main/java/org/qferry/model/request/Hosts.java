package org.qferry.model.request;

import java.util.List;
import org.qferry.model.request.value.Selection;
import org.qferry.model.source.Key;

/** Which nodes a job may run on. */
public final class Hosts {
  /** The job must get all of these. */
  public static final Key<JobRequest, List<String>> REQUIRED = new Key<>("required_hosts");

  public static final Key<JobRequest, List<String>> EXCLUDED = new Key<>("excluded_hosts");

  /** The job may get only these. */
  public static final Key<JobRequest, List<Choice>> CANDIDATES = new Key<>("candidate_hosts");

  public static final Key<JobRequest, String> ARCH = new Key<>("arch");
  public static final Key<JobRequest, Selection> SELECTION = new Key<>("selection");

  /** Which of the nodes that would do are tried first. */
  public static final Key<JobRequest, List<Rank>> ORDER = new Key<>("host_order");

  /**
   * A host, a host group, or {@link #OTHERS}.
   *
   * @param preference higher is tried first
   */
  public record Choice(String name, int preference) {
    /** Every host that no other choice names. */
    public static final String OTHERS = "others";
  }

  /** One step in the sorting of nodes that are equally preferred. */
  public record Rank(Measure measure, boolean mostFirst) {}

  /** What nodes can be sorted by. */
  public enum Measure {
    CPUS,
    FREE_CPUS,
    /** The fraction of its CPUs that jobs hold. */
    LOAD,
    MEMORY,
    FREE_MEMORY
  }

  private Hosts() {}
}
