package org.qferry.shims.lsf.hosts;

import java.io.File;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.model.Bytes;
import org.qferry.model.cluster.Reports;
import org.qferry.model.quantity.Memory;
import org.qferry.model.report.NodeLoad;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.text.Text;

/** The load indexes of one host. One that is not measured shows as {@code -}. */
public record Load(Map<String, String> indexes) {
  public static final List<String> NAMES =
      List.of("r15s", "r1m", "r15m", "ut", "pg", "io", "ls", "it", "tmp", "swp", "mem");

  /** Nothing starts or stops a job by load, so there is no threshold to show. */
  public static final String THRESHOLDS =
      """
                 r15s   r1m  r15m   ut      pg    io   ls    it    tmp    swp    mem
       loadSched   -     -     -     -       -     -    -     -     -      -      - \s
       loadStop    -     -     -     -       -     -    -     -     -      -      - \s
      """;

  private static final int LONGEST_FILE = 1 << 16;
  private static final Pattern KILOBYTES = Pattern.compile("(?m)^(\\w+): +([0-9]+) kB");

  /** By the hosts' names. The built-in engine runs every host's jobs on this machine. */
  public static Function<String, Load> byHost(ShimCall call) throws IOException {
    Optional<Reports> reports = call.cluster().reports();
    if (reports.isEmpty()) {
      Load machine = measure(call);
      return host -> machine;
    }
    Map<String, NodeLoad> loads = reports.get().loads();
    return host -> Optional.ofNullable(loads.get(host)).map(Load::of).orElse(new Load(Map.of()));
  }

  /** A node reports one average, which stands for all three. */
  private static Load of(NodeLoad node) {
    Map<String, String> indexes = new HashMap<>();
    node.average().ifPresent(average -> indexes.putAll(averages(average, average, node.cpus())));
    node.freeMemory().ifPresent(free -> indexes.put("mem", size(free)));
    return new Load(indexes);
  }

  /** Linux keeps no average shorter than a minute. */
  private static Map<String, String> averages(double recent, double longer, int processors) {
    return Map.of(
        "r15s", Text.format("%.1f", recent),
        "r1m", Text.format("%.1f", recent),
        "r15m", Text.format("%.1f", longer),
        "ut", Math.min(100, Math.round(100 * recent / processors)) + "%");
  }

  private static Load measure(ShimCall call) throws IOException {
    List<Double> averages =
        Stream.of(read(call, "/proc/loadavg").split(" "))
            .limit(3)
            .map(Double::parseDouble)
            .toList();
    int processors = Runtime.getRuntime().availableProcessors();
    Map<String, String> indexes =
        new HashMap<>(averages(averages.get(0), averages.get(2), processors));
    indexes.put("ncpus", Integer.toString(processors));
    File scratch = new File("/tmp");
    indexes.put("tmp", size(new Memory(scratch.getUsableSpace())));
    indexes.put("maxtmp", new Memory(scratch.getTotalSpace()).megabytes() + "M");
    Matcher line = KILOBYTES.matcher(read(call, "/proc/meminfo"));
    while (line.find()) {
      Memory amount = Memory.ofKilobytes(Long.parseLong(line.group(2)));
      switch (line.group(1)) {
        case "MemAvailable" -> indexes.put("mem", size(amount));
        case "SwapFree" -> indexes.put("swp", size(amount));
        case "MemTotal" -> indexes.put("maxmem", total(amount));
        case "SwapTotal" -> indexes.put("maxswp", total(amount));
        default -> {}
      }
    }
    return new Load(indexes);
  }

  private static String read(ShimCall call, String path) throws IOException {
    return call.invocation().readFile(Bytes.of(path), LONGEST_FILE).text();
  }

  /** In at most five characters. */
  public static String size(Memory amount) {
    return within(amount, 9_999);
  }

  /** In at most six characters. */
  public static String total(Memory amount) {
    return within(amount, 99_999);
  }

  private static String within(Memory amount, long most) {
    long megabytes = amount.megabytes();
    if (megabytes <= most) {
      return megabytes + "M";
    }
    return (megabytes >> 10) <= most ? (megabytes >> 10) + "G" : (megabytes >> 20) + "T";
  }

  public String get(String index) {
    return indexes.getOrDefault(index, "-");
  }
}
