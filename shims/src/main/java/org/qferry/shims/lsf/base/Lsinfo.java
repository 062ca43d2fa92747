package org.qferry.shims.lsf.base;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.dialects.script.options.OptionValues;
import org.qferry.model.site.Node;
import org.qferry.model.site.Written;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.lsf.hosts.LsfHost;
import org.qferry.shims.lsf.hosts.SharedResource;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.lsf.view.LsfSiteView;
import org.qferry.shims.text.Text;

/** {@code lsinfo}: the names that a requirement may use. */
public final class Lsinfo {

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

  private record Resource(String name, String type, String order, String description) {
    String row() {
      return Text.format("%-13s %7s %5s   %s%n", name, type, order, description);
    }
  }

  private Lsinfo() {}

  public static int run(ShimCall call) throws Complaint {
    boolean all = !call.hasAny("-m", "-M", "-r", "-t") && call.operands().isEmpty();
    List<String> parts = new ArrayList<>();
    if (all || call.has("-r") || !call.operands().isEmpty()) {
      parts.add(resourceTable(call));
    }
    if (all || call.has("-t")) {
      parts.add(typeTable(call));
    }
    if (all || call.hasAny("-m", "-M")) {
      parts.add(modelTable(call));
    }
    call.out().print(String.join("\n", parts));
    return 0;
  }

  private static String resourceTable(ShimCall call) throws Complaint {
    Set<String> counted =
        SharedResource.all(call.cluster()).stream()
            .map(SharedResource::resource)
            .collect(Collectors.toCollection(LinkedHashSet::new));
    Map<String, Resource> resources = resources(call, counted);
    for (String name : call.operands()) {
      if (!resources.containsKey(name)) {
        throw Lsf.failure(name + ": resource name not found.");
      }
    }
    List<Resource> shown = new ArrayList<>(resources.values());
    shown.removeIf(each -> !call.selects(each.name()));
    shown.sort(
        Comparator.comparingInt(
            each -> counted.contains(each.name()) ? TYPES.size() : TYPES.indexOf(each.type())));
    return shown.stream()
        .map(Resource::row)
        .collect(joining("", "RESOURCE_NAME   TYPE   ORDER  DESCRIPTION\n", ""));
  }

  /** Openlava's own, those that lsf.shared declares, and any others that the hosts have. */
  private static Map<String, Resource> resources(ShimCall call, Set<String> counted) {
    Map<String, Resource> resources = new LinkedHashMap<>();
    Stream.of(
            BUILT_IN
                .lines()
                .map(line -> line.split(" ", 4))
                .map(cells -> new Resource(cells[0], cells[1], cells[2], cells[3])),
            LsfSiteView.of(call).written("Resource").map(row -> declared(row.name())),
            call.site().nodes().stream()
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
    String description = described.find() ? described.group(1) : "";
    String[] cells = described.replaceFirst("").split(" ", 2);
    List<String> rest =
        OptionValues.list(cells.length < 2 ? "" : cells[1].toUpperCase(Locale.ROOT));
    String type =
        TYPES.stream()
            .filter(known -> rest.contains(known.toUpperCase(Locale.ROOT)))
            .findFirst()
            .orElse("Boolean");
    boolean increasing =
        rest.stream().filter(cell -> cell.matches("[YN]")).limit(1).anyMatch("Y"::equals);
    String order = !type.equals("Numeric") ? "N/A" : increasing ? "Inc" : "Dec";
    return new Resource(cells[0], type, order, description);
  }

  private static String typeTable(ShimCall call) {
    return Stream.concat(
            LsfSiteView.of(call).written("HostType").map(row -> row.name().strip()),
            LsfHost.all(call.cluster()).stream().map(Lshosts::type))
        .distinct()
        .collect(joining("\n", "TYPE_NAME\n", "\n"));
  }

  /** The models that hosts have; with {@code -M}, all that are declared. */
  private static String modelTable(ShimCall call) {
    LsfSiteView view = LsfSiteView.of(call);
    Stream<String> declared =
        call.has("-M") ? view.written("HostModel").map(Written::subject) : Stream.empty();
    return Stream.concat(declared, LsfHost.all(call.cluster()).stream().map(Lshosts::model))
        .distinct()
        .map(model -> modelRow(view, model))
        .collect(joining("", "MODEL_NAME      CPU_FACTOR      ARCHITECTURE\n", ""));
  }

  private static String modelRow(LsfSiteView view, String model) {
    double factor = LsfHost.factor(view.written("HostModel", model, "CPUFACTOR"));
    List<String> kinds =
        LsfSiteView.words(view.written("HostModel", model, "ARCHITECTURE").orElse(""));
    return Text.format("%-16s    %6.2f      %s%n", model, factor, String.join(" ", kinds));
  }
}
