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
import org.qferry.shims.call.Invocation;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.text.Options;

/** The filters that squeue, sacct and scancel share. */
public final class JobFilter {
  private JobFilter() {}

  /**
   * @param stateOption what the command calls its filter by state
   */
  public static Predicate<Job> of(Options options, String stateOption, Invocation call)
      throws Complaint {
    Set<SlurmState> states =
        SlurmState.named(
            options.has(stateOption) ? options.items(stateOption) : List.of("all"), call);
    Set<String> hosts = Set.copyOf(hosts(options.value("--nodelist").orElse(""), call));
    return job ->
        states.contains(SlurmState.of(job))
            && (!options.has("--me") || job.belongsTo(call.caller()))
            && (options.allows("--user", job.owner().user())
                || options.allows("--user", Long.toString(job.owner().uid())))
            && options.allows("--name", job.request().name())
            && options.allows("--account", job.request().get(Labels.ACCOUNT).orElse(""))
            && (job.run().isPresent() ? Stream.of(job.queue()) : job.submission().queues().stream())
                .anyMatch(queue -> options.allows("--partition", queue))
            && (!options.has("--nodelist") || !Collections.disjoint(hosts, JobFacts.hosts(job)));
  }

  public static List<String> hosts(String list, Invocation call) throws Complaint {
    try {
      return HostLists.expand(list);
    } catch (SyntaxException e) {
      throw Usage.error(call, "Invalid hostlist " + list + ": " + e.getMessage());
    }
  }
}
