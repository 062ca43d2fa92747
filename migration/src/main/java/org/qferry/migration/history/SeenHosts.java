package org.qferry.migration.history;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.qferry.dialects.Profiles;
import org.qferry.dialects.profile.Trait;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Resources;
import org.qferry.model.request.value.Selection;

/** The least that a cluster's hosts can have had, going by the jobs that ran on them. */
final class SeenHosts {
  private static final int MOST_NODES = 20_000;

  /**
   * What a trace's nodes are taken to have, where it only counts the processors and they are many.
   */
  private static final int USUAL_NODES = 1024;

  /** One host. */
  static final class Host {
    int slots = 1;
    int gpus;
    final Set<String> features = new TreeSet<>();
    final Map<String, Long> counted = new TreeMap<>();

    /** How many of its jobs asked for each. An admin can force a job onto the wrong one. */
    private final Map<String, Integer> arches = new TreeMap<>();

    Optional<String> arch() {
      return arches.entrySet().stream().max(Map.Entry.comparingByValue()).map(Map.Entry::getKey);
    }
  }

  private final Map<String, Host> hosts = new TreeMap<>(Logs::byNumbers);

  private SeenHosts() {}

  static Map<String, Host> in(History history, LoggedRequests submissions) {
    SeenHosts seen = new SeenHosts();
    if (history.jobs().stream().allMatch(job -> job.hosts().isEmpty())) {
      seen.fromCounts(history);
    } else {
      seen.fromJobs(history, submissions);
    }
    return seen.hosts;
  }

  private void fromJobs(History history, LoggedRequests submissions) {
    Map<LoggedJob.Ask, Map<String, Integer>> ranOn = new LinkedHashMap<>();
    Map<String, Peak> peaks = new HashMap<>();
    for (LoggedJob job : history.jobs()) {
      for (LoggedJob.Slots slots : job.hosts()) {
        Host host = hosts.computeIfAbsent(slots.host(), name -> new Host());
        host.slots = Math.max(host.slots, slots.atLeast());
        ranOn
            .computeIfAbsent(job.ask(), ask -> new HashMap<>())
            .merge(slots.host(), 1, Integer::sum);
        // Torque numbers a host's slots. LSF does not, so they show only by being used together.
        if (!Profiles.of(job.ask().dialect()).has(Trait.LOGS_NUMBER_SLOTS) && job.ran()) {
          peaks.computeIfAbsent(slots.host(), name -> new Peak()).add(job, slots.count());
        }
      }
    }
    peaks.forEach((name, peak) -> host(name).slots = Math.max(host(name).slots, peak.highest()));
    ranOn.forEach(
        (ask, names) -> {
          JobRequest request = submissions.of(ask, 1).request();
          names.forEach((name, jobs) -> learn(host(name), request, jobs));
        });
  }

  private Host host(String name) {
    return Objects.requireNonNull(hosts.get(name));
  }

  /**
   * Which host served which chunk is not logged, so each is taken to have what any chunk asked for.
   */
  private static void learn(Host host, JobRequest request, int jobs) {
    for (Chunk chunk : request.chunks()) {
      host.features.addAll(chunk.list(Chunk.FEATURES));
      host.gpus = Math.max(host.gpus, chunk.get(Chunk.GPUS).orElse(0));
    }
    request.list(Resources.GPUS).forEach(gpus -> host.gpus = Math.max(host.gpus, gpus.count()));
    request.get(Hosts.SELECTION).ifPresent(selection -> host.features.addAll(required(selection)));
    request.get(Hosts.ARCH).ifPresent(arch -> host.arches.merge(arch, jobs, Integer::sum));
    // How much of it there was is not known, so there is enough for every slot.
    request
        .list(Resources.COUNTED)
        .forEach(
            wanted ->
                host.counted.merge(
                    wanted.name(),
                    Math.min(wanted.count(), Integer.MAX_VALUE) * host.slots,
                    Math::max));
  }

  private static List<String> required(Selection selection) {
    if (selection instanceof Selection.All all) {
      return all.operands().stream().flatMap(operand -> required(operand).stream()).toList();
    }
    if (selection instanceof Selection.Any any) {
      return any.operands().stream().flatMap(operand -> required(operand).stream()).toList();
    }
    return selection instanceof Selection.Name name ? List.of(name.name()) : List.of();
  }

  /**
   * A trace names no hosts. Its processors are those of its header, or else the most that were ever
   * busy.
   */
  private void fromCounts(History history) {
    History.Machine stated = history.machine().orElse(new History.Machine(0, 0));
    int cpus = Math.max(stated.cpus(), stated.nodes());
    if (cpus == 0) {
      Peak peak = new Peak();
      history.jobs().stream().filter(LoggedJob::ran).forEach(job -> peak.add(job, job.cpus()));
      cpus = peak.highest();
    }
    cpus = Math.max(cpus, history.jobs().stream().mapToInt(LoggedJob::cpus).reduce(1, Math::max));
    int nodes =
        Math.min(stated.nodes() > 0 ? stated.nodes() : Math.min(cpus, USUAL_NODES), MOST_NODES);
    for (int n = 0; n < nodes; n++) {
      hosts.computeIfAbsent("node" + (n + 1), name -> new Host()).slots =
          cpus / nodes + (n < cpus % nodes ? 1 : 0);
    }
  }

  /** The most slots that were in use at once. */
  private static final class Peak {
    private final NavigableMap<Long, Long> changes = new TreeMap<>();

    void add(LoggedJob job, long slots) {
      changes.merge(job.started(), slots, Long::sum);
      changes.merge(job.ended(), -slots, Long::sum);
    }

    int highest() {
      long inUse = 0;
      long most = 0;
      for (long change : changes.values()) {
        inUse += change;
        most = Math.max(most, inUse);
      }
      return (int) Math.min(most, Integer.MAX_VALUE);
    }
  }
}
