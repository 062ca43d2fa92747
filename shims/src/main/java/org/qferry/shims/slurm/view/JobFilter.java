package org.qferry.shims.slurm.view;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.hostlist.HostLists;
import org.qferry.model.job.Job;
import org.qferry.model.request.Labels;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.text.JobFacts;

/** The filters that squeue, sacct and scancel share. */
public final class JobFilter {
  private JobFilter() {}

  /**
   * @param stateOption what the command calls its filter by state
   */
  public static Predicate<Job> of(String stateOption, ShimCall call) throws Complaint {
    Set<SlurmState> states =
        SlurmState.named(call.has(stateOption) ? call.items(stateOption) : List.of("all"), call);
    Set<String> hosts = Set.copyOf(hosts(call.value("--nodelist").orElse(""), call));
    return job ->
        states.contains(SlurmState.of(job))
            && (!call.has("--me") || call.owns(job))
            && (call.allows("--user", job.owner().user())
                || call.allows("--user", Long.toString(job.owner().uid())))
            && call.allows("--name", job.request().name())
            && call.allows("--account", job.request().get(Labels.ACCOUNT).orElse(""))
            && (job.run().isPresent() ? Stream.of(job.queue()) : job.submission().queues().stream())
                .anyMatch(queue -> call.allows("--partition", queue))
            && (!call.has("--nodelist") || !Collections.disjoint(hosts, JobFacts.hosts(job)));
  }

  public static List<String> hosts(String list, ShimCall call) throws Complaint {
    try {
      return HostLists.expand(list);
    } catch (SyntaxException e) {
      throw SlurmErrors.error(call, "Invalid hostlist " + list + ": " + e.getMessage());
    }
  }
}
