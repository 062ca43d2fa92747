package org.qferry.shims.lsf.base;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.model.site.Node;
import org.qferry.model.site.Written;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Shim;
import org.qferry.shims.lsf.hosts.LsfHost;
import org.qferry.shims.lsf.hosts.Pool;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.lsf.view.LsfCall;
import org.qferry.shims.lsf.view.LsfCommand;
import org.qferry.shims.lsf.view.LsfSiteView;

/** {@code lsinfo}: the names that a requirement may use. */
public final class Lsinfo {
  public static final Shim COMMAND =
      new LsfCommand("-m -M -r -t", "-l -w", "[RESOURCE]...", Lsinfo::run);

  private static final String BUILT_IN =
      """
      r15s Numeric Inc 15-second CPU run queue length
      r1m Numeric Inc 1-minute CPU run queue length (alias: cpu)
      r15m Numeric Inc 15-minute CPU run queue length
      ut Numeric Inc 1-minute CPU utilization (0.0 to 1.0)
      pg Numeric Inc Paging rate (pages/second)
      io Numeric Inc Disk IO rate (Kbytes/second)
      ls Numeric Inc Number of login sessions (alias: login)
      it Numeric Dec Idle time (minutes) (alias: idle)
      tmp Numeric Dec Disk space in /tmp (Mbytes)
      swp Numeric Dec Available swap space (Mbytes) (alias: swap)
      mem Numeric Dec Available memory (Mbytes)
      ncpus Numeric Dec Number of CPUs
      ndisks Numeric Dec Number of local disks
      maxmem Numeric Dec Maximum memory (Mbytes)
      maxswp Numeric Dec Maximum swap space (Mbytes)
      maxtmp Numeric Dec Maximum /tmp space (Mbytes)
      cpuf Numeric Dec CPU factor
      rexpri Numeric N/A Remote execution priority
      slots Numeric Dec Available slots (MBD slots resource)
      maxslots Numeric Dec Available MXJ slots (MBD MXJ resource)
      server Boolean N/A LSF server host
      type String N/A Host type
      model String N/A Host model
      status String N/A Host status
      hname String N/A Host name
      """;

  private static final List<String> TYPES = List.of("Numeric", "Boolean", "String");
  private static final Pattern DESCRIPTION = Pattern.compile("\\(((?:[^()]|\\([^()]*\\))*+)\\)$");

  private record Resource(String name, String type, String order, String description) {}

  private Lsinfo() {}

  private static int run(LsfCall asked) throws Complaint {
    boolean all = !asked.options().hasAny("-m", "-M", "-r", "-t") && asked.operands().isEmpty();
    List<String> parts = new ArrayList<>();
    if (all || asked.has("-r") || !asked.operands().isEmpty()) {
      parts.add(resourceTable(asked));
    }
    if (all || asked.has("-t")) {
      parts.add(typeTable(asked));
    }
    if (all || asked.options().hasAny("-m", "-M")) {
      parts.add(modelTable(asked));
    }
    asked.out().print(String.join("\n", parts));
    return 0;
  }

  private static String resourceTable(LsfCall asked) throws Complaint {
    Set<String> counted =
        Pool.all(asked.cluster()).stream()
            .map(Pool::resource)
            .collect(Collectors.toCollection(LinkedHashSet::new));
    Map<String, Resource> resources = resources(asked, counted);
    for (String name : asked.operands()) {
      if (!resources.containsKey(name)) {
        throw Lsf.failure(name + ": resource name not found.");
      }
    }
    return resources.values().stream()
        .filter(
            resource -> asked.operands().isEmpty() || asked.operands().contains(resource.name()))
        .sorted(
            Comparator.comparingInt(
                resource ->
                    counted.contains(resource.name())
                        ? TYPES.size()
                        : TYPES.indexOf(resource.type())))
        .map(
            resource ->
                "%-13s %7s %5s   %s%n"
                    .formatted(
                        resource.name(), resource.type(), resource.order(), resource.description()))
        .collect(joining("", "RESOURCE_NAME   TYPE   ORDER  DESCRIPTION\n", ""));
  }

  /** Openlava's own, those that lsf.shared declares, and any others that the hosts have. */
  private static Map<String, Resource> resources(LsfCall asked, Set<String> counted) {
    Map<String, Resource> resources = new LinkedHashMap<>();
    Stream.of(
            BUILT_IN
                .lines()
                .map(line -> line.split(" ", 4))
                .map(cells -> new Resource(cells[0], cells[1], cells[2], cells[3])),
            asked.view().written("Resource").map(row -> declared(row.name())),
            asked.site().nodes().stream()
                .flatMap(node -> node.list(Node.FEATURES).stream())
                .map(name -> new Resource(name, "Boolean", "N/A", "")),
            counted.stream().map(name -> new Resource(name, "Numeric", "Dec", "")))
        .flatMap(Function.identity())
        .forEach(resource -> resources.putIfAbsent(resource.name(), resource));
    return resources;
  }

  /** From a row such as {@code gpu Numeric () N (Free GPU cards)}. With no type, it is Boolean. */
  private static Resource declared(String row) {
    Matcher described = DESCRIPTION.matcher(row.strip());
    boolean hasDescription = described.find();
    List<String> cells =
        List.of(
            (hasDescription ? row.strip().substring(0, described.start()) : row.strip())
                .split(" "));
    String type =
        TYPES.stream()
            .filter(known -> cells.stream().skip(1).anyMatch(known::equalsIgnoreCase))
            .findFirst()
            .orElse("Boolean");
    boolean increasing =
        cells.stream()
            .skip(1)
            .filter(cell -> cell.matches("[YyNn]"))
            .findFirst()
            .filter("Y"::equalsIgnoreCase)
            .isPresent();
    return new Resource(
        cells.get(0),
        type,
        !type.equals("Numeric") ? "N/A" : increasing ? "Inc" : "Dec",
        hasDescription ? described.group(1) : "");
  }

  private static String typeTable(LsfCall asked) {
    return Stream.concat(
            asked.view().written("HostType").map(row -> row.name().strip()),
            LsfHost.all(asked.cluster()).stream().map(Lshosts::type))
        .distinct()
        .collect(joining("\n", "TYPE_NAME\n", "\n"));
  }

  /** The models that hosts have; with {@code -M}, all that are declared. */
  private static String modelTable(LsfCall asked) {
    LsfSiteView view = asked.view();
    Stream<String> declared =
        asked.has("-M") ? view.written("HostModel").map(Written::subject) : Stream.empty();
    return Stream.concat(declared, LsfHost.all(asked.cluster()).stream().map(Lshosts::model))
        .distinct()
        .map(
            model ->
                "%-16s    %6.2f      %s%n"
                    .formatted(
                        model,
                        view.written("HostModel", model, "CPUFACTOR")
                            .filter(factor -> factor.matches("[0-9]+(\\.[0-9]*)?"))
                            .map(Double::parseDouble)
                            .orElse(1.0),
                        String.join(
                            " ",
                            LsfSiteView.words(
                                view.written("HostModel", model, "ARCHITECTURE").orElse("")))))
        .collect(joining("", "MODEL_NAME      CPU_FACTOR      ARCHITECTURE\n", ""));
  }
}
