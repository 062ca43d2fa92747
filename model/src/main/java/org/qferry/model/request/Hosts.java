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

  /**
   * A host, a host group, or {@link #OTHERS}.
   *
   * @param preference higher is tried first
   */
  public record Choice(String name, int preference) {
    /** Every host that no other choice names. */
    public static final String OTHERS = "others";
  }

  private Hosts() {}
}
