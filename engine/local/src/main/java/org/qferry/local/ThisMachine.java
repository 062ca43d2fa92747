package org.qferry.local;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.qferry.model.quantity.Memory;
import org.qferry.model.site.Node;
import org.qferry.model.site.Placing;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Settings;

/** The site that there is when none is given: one node, this machine, and one queue. */
public final class ThisMachine {
  private static final Origin HERE = new Origin.Default("this machine");
  private static final Path CPUS = Path.of("/sys/devices/system/cpu");

  private ThisMachine() {}

  public static Site site() {
    try {
      Node node =
          new Node(hostName(), HERE, Settings.none())
              .with(Node.TOPOLOGY, topology(cores()), HERE)
              .with(Node.MEMORY, memory(), HERE)
              .with(Node.GPUS, gpus(), HERE);
      return new Site(
              Optional.empty(),
              Settings.none(),
              List.of(node),
              List.of(new Queue("batch", HERE, Settings.none())))
          .with(Site.DEFAULT_QUEUES, List.of("batch"), HERE)
          .with(Placing.UNIT, Placing.Unit.THREAD, HERE)
          .with(Placing.GPU_AWARE, true, HERE)
          .with(Placing.MEMORY_IS_CONSUMED, true, HERE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Without its domain. */
  public static String hostName() throws IOException {
    return Files.readString(Path.of("/proc/sys/kernel/hostname")).strip().replaceFirst("\\..*", "");
  }

  /** The system's id for each of the node's CPUs. */
  public static List<Integer> cpuIds() throws IOException {
    return cores().stream().flatMap(core -> core.threads().stream()).toList();
  }

  private record Core(String socket, List<Integer> threads) {}

  /** The cores that this process may use, socket by socket. */
  private static List<Core> cores() throws IOException {
    Map<String, Core> cores = new LinkedHashMap<>();
    for (int cpu : allowedCpus()) {
      Path topology = CPUS.resolve("cpu" + cpu + "/topology");
      boolean known = Files.isDirectory(topology);
      String socket = known ? Files.readString(topology.resolve("physical_package_id")) : "";
      String siblings =
          known
              ? Files.readString(topology.resolve("thread_siblings_list"))
              : Integer.toString(cpu);
      cores
          .computeIfAbsent(siblings, unused -> new Core(socket, new ArrayList<>()))
          .threads()
          .add(cpu);
    }
    return cores.values().stream().sorted(Comparator.comparing(Core::socket)).toList();
  }

  /** Where cores or sockets are not all alike, as with efficiency cores, each thread is a core. */
  private static Node.Topology topology(List<Core> cores) {
    Map<String, Long> coresBySocket =
        cores.stream().collect(Collectors.groupingBy(Core::socket, Collectors.counting()));
    int threads = cores.stream().mapToInt(core -> core.threads().size()).sum();
    boolean alike =
        Set.copyOf(coresBySocket.values()).size() == 1
            && cores.stream().allMatch(core -> core.threads().size() * cores.size() == threads);
    return alike
        ? new Node.Topology(
            coresBySocket.size(), cores.size() / coresBySocket.size(), threads / cores.size())
        : new Node.Topology(1, threads, 1);
  }

  private static List<Integer> allowedCpus() throws IOException {
    String mask =
        Files.readString(Path.of("/proc/self/status"))
            .replaceFirst("(?s).*\nCpus_allowed:\\s*(\\S+).*", "$1");
    BigInteger allowed = new BigInteger(mask.replace(",", ""), 16);
    return IntStream.range(0, allowed.bitLength()).filter(allowed::testBit).boxed().toList();
  }

  /** The JVM's figure, which heeds a container's limit. */
  private static Memory memory() {
    long bytes =
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
    return Memory.ofMegabytes(bytes >> 20);
  }

  private static List<Node.Gpu> gpus() throws IOException {
    try (Stream<Path> devices = Files.list(Path.of("/dev"))) {
      return devices
          .filter(device -> device.getFileName().toString().matches("nvidia[0-9]+"))
          .map(device -> new Node.Gpu(Optional.empty(), List.of()))
          .toList();
    }
  }
}
