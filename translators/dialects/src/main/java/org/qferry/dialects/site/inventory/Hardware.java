package org.qferry.dialects.site.inventory;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.dialects.site.ledger.Ledger;
import org.qferry.dialects.site.ledger.SiteCode;
import org.qferry.dialects.site.reading.BadValue;
import org.qferry.dialects.site.reading.Rules;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.dialects.site.reading.SettingsDraft;
import org.qferry.dialects.slurm.script.SlurmValues;
import org.qferry.model.quantity.Memory;
import org.qferry.model.site.Node;
import org.qferry.model.site.Written;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Settings;
import org.qferry.model.source.Sourced;

/** A node's hardware in Slurm's words, as slurm.conf and {@code slurmd -C} give it. */
public final class Hardware {
  public static final Rules<Hardware> RULES =
      new Rules<Hardware>("a node")
          .on("CPUs Procs", (h, s) -> h.number(Part.CPUS, s))
          .on("Boards", (h, s) -> h.number(Part.BOARDS, s))
          .on("Sockets", (h, s) -> h.number(Part.SOCKETS, s))
          .on("SocketsPerBoard", (h, s) -> h.number(Part.SOCKETS_PER_BOARD, s))
          .on("CoresPerSocket", (h, s) -> h.number(Part.CORES, s))
          .on("ThreadsPerCore", (h, s) -> h.number(Part.THREADS, s))
          .on("RealMemory", (h, s) -> h.size(Node.MEMORY, s))
          .on("MemSpecLimit", (h, s) -> h.size(Node.SYSTEM_MEMORY, s))
          .on("TmpDisk", (h, s) -> h.size(Node.TEMPORARY_DISK, s))
          .on("Gres", Hardware::resources);

  private enum Part {
    CPUS,
    BOARDS,
    SOCKETS,
    SOCKETS_PER_BOARD,
    CORES,
    THREADS
  }

  private final Ledger ledger;
  private final Map<Part, Sourced<Integer>> parts = new EnumMap<>(Part.class);
  private Settings<Node> others = Settings.none();

  public Hardware(Ledger ledger) {
    this.ledger = ledger;
  }

  /** What a host says of itself. It is the node's slots too, unless the site has set those. */
  public static void reportCpus(SettingsDraft<Node> node, int cpus, Origin from) {
    node.offer(Node.CPUS, cpus, from);
    node.offer(Node.PROCESSORS, cpus, from);
  }

  /** Gives the node whatever it does not have yet. */
  public void offerTo(SettingsDraft<Node> node) {
    if (!parts.isEmpty()) {
      offerProcessors(node);
    }
    // Slurm drains a node that has less memory than is declared.
    others
        .sourced(Node.MEMORY)
        .ifPresent(size -> node.lower(Node.MEMORY, size.value(), size.origin()));
    Stream.of(Node.SYSTEM_MEMORY, Node.TEMPORARY_DISK).forEach(key -> offer(node, key));
    offer(node, Node.GPUS);
    offer(node, Node.COUNTED);
  }

  private <T> void offer(SettingsDraft<Node> node, Key<Node, T> key) {
    others.sourced(key).ifPresent(value -> node.offer(key, value.value(), value.origin()));
  }

  private void offerProcessors(SettingsDraft<Node> node) {
    int cores = part(Part.CORES).orElse(1);
    int threads = part(Part.THREADS).orElse(1);
    long sockets =
        part(Part.SOCKETS_PER_BOARD)
            .map(each -> (long) each * part(Part.BOARDS).orElse(1))
            .or(() -> part(Part.SOCKETS).map(Long::valueOf))
            .orElseGet(
                () ->
                    Math.max(
                        part(Part.BOARDS).orElse(1),
                        part(Part.CPUS).orElse(1) / ((long) cores * threads)));
    Origin first = parts.values().iterator().next().origin();
    if ((double) sockets * cores * threads > SlurmValues.LARGEST_SHORT) {
      ledger.reject(
          SiteCode.BAD_SETTING.error(
              first, "a node can have at most " + SlurmValues.LARGEST_SHORT + " CPUs"));
      return;
    }
    Node.Topology topology = new Node.Topology((int) sockets, cores, threads);
    int cpus = part(Part.CPUS).orElse(topology.threads());
    if (cpus != topology.sockets() && cpus != topology.cores() && cpus != topology.threads()) {
      ledger.report(
          SiteCode.BAD_SETTING
              .warning(
                  first,
                  "%d CPUs are not the node's sockets, cores or threads, so Slurm counts %d"
                      .formatted(cpus, topology.threads()))
              .withRemedy("Copy the line that slurmd -C prints on the node."));
      cpus = topology.threads();
    }
    Origin shape =
        parts.entrySet().stream()
            .filter(part -> part.getKey() != Part.CPUS)
            .map(part -> part.getValue().origin())
            .findFirst()
            .orElse(first);
    parts.forEach(
        (part, value) -> ledger.follows(value.origin(), part == Part.CPUS ? first : shape));
    node.offer(Node.CPUS, cpus, first);
    node.offer(Node.TOPOLOGY, topology, shape);
  }

  private Optional<Integer> part(Part part) {
    return Optional.ofNullable(parts.get(part)).map(Sourced::value);
  }

  private void number(Part part, Written setting) throws BadValue {
    int number = SettingValues.perNode(setting.value());
    if (number == 0) {
      throw new BadValue("it must be at least 1");
    }
    parts.put(part, new Sourced<>(number, setting.place()));
  }

  private void size(Key<Node, Memory> key, Written setting) throws BadValue {
    others = others.with(key, SettingValues.megabytes(setting.value()), setting.place());
  }

  /** {@code gpu:k20:4,gpu:2,bandwidth:lustre:no_consume:4G} */
  private void resources(Written setting) throws BadValue {
    List<Node.Gpu> gpus = new ArrayList<>();
    Map<String, Long> counted = new LinkedHashMap<>();
    for (String resource : SettingValues.names(setting.value().replaceAll("\\([^()]*\\)", ""))) {
      List<String> fields = new ArrayList<>(List.of(resource.split(":", -1)));
      boolean consumed = !fields.remove("no_consume");
      boolean hasCount =
          fields.size() > 1 && fields.get(fields.size() - 1).matches("[0-9]+[KMGkmg]?");
      long count = hasCount ? suffixed(fields.remove(fields.size() - 1)) : 1;
      if (fields.isEmpty() || fields.size() > 2) {
        throw new BadValue("expected NAME[:TYPE][:COUNT]");
      } else if (fields.get(0).equals("gpu")) {
        Node.Gpu gpu = new Node.Gpu(fields.stream().skip(1).findFirst(), List.of());
        gpus.addAll(
            Collections.nCopies(
                SettingValues.perNode(Long.toString(gpus.size() + count)) - gpus.size(), gpu));
      } else if (consumed) {
        counted.merge(fields.get(0), count, Long::sum);
      }
    }
    others = others.without(Node.GPUS).without(Node.COUNTED);
    if (!gpus.isEmpty()) {
      others = others.with(Node.GPUS, List.copyOf(gpus), setting.place());
    }
    if (!counted.isEmpty()) {
      others = others.with(Node.COUNTED, Collections.unmodifiableMap(counted), setting.place());
    }
  }

  private static long suffixed(String count) throws BadValue {
    int power = "KMG".indexOf(Character.toUpperCase(count.charAt(count.length() - 1))) + 1;
    return (long) SettingValues.count(power == 0 ? count : count.substring(0, count.length() - 1))
        << (10 * power);
  }
}
