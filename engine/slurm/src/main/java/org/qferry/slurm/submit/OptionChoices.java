package org.qferry.slurm.submit;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.UnevenSlots;
import org.qferry.slurm.record.Entry;
import org.qferry.slurm.site.ClusterSite;

/** The ways to ask for one job, best first. Only Slurm knows which of them its limits allow. */
final class OptionChoices {
  private OptionChoices() {}

  static List<Map<String, String>> of(Entry.Terms terms, ClusterSite site) {
    return Stream.concat(
            Stream.of(terms.options()),
            byPlanes(terms.options(), terms.submission().request()).stream())
        .flatMap(
            options ->
                Stream.concat(
                    withNoTimeLimit(options, terms.submission().queues(), site).stream(),
                    Stream.of(options)))
        .toList();
  }

  /** If this is refused, the job gets its partition's limit, and is shown with that. */
  private static Optional<Map<String, String>> withNoTimeLimit(
      Map<String, String> options, List<String> queues, ClusterSite site) {
    if (options.containsKey("--time")
        || options.containsKey("--qos")
        || !queues.stream().allMatch(site::offersNoWalltimeQos)) {
      return Optional.empty();
    }
    Map<String, String> changed = new LinkedHashMap<>(options);
    changed.put("--qos", SlurmNames.NO_WALLTIME_QOS);
    return Optional.of(changed);
  }

  /**
   * With --ntasks-per-node, a short last host counts as a full one against limits. By planes it
   * does not, but the tasks that a busy host has no room for go to the others.
   */
  private static Optional<Map<String, String>> byPlanes(
      Map<String, String> options, JobRequest request) {
    Optional<UnevenSlots> slots = UnevenSlots.of(request);
    if (slots.isEmpty()
        || request.chunks().size() > 1
        || !options.containsKey("--ntasks-per-node")) {
      return Optional.empty();
    }
    Map<String, String> changed = new LinkedHashMap<>(options);
    changed.put("--ntasks", Integer.toString(request.chunks().get(0).fewestTasks()));
    changed.put("--mincpus", Integer.toString(slots.get().parts().get(1).cpus()));
    changed.put("--distribution", "plane=" + changed.remove("--ntasks-per-node"));
    return Optional.of(changed);
  }
}
