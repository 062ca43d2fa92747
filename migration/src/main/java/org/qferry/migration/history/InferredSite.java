package org.qferry.migration.history;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.model.Dialect;
import org.qferry.model.site.Site;
import org.qferry.model.source.Settings;
import org.qferry.sites.convert.output.NewFile;

/**
 * The site that a log implies, as the old system's files, so that an admin can correct them. It has
 * the hosts and queues that the jobs used, no limits, and its system's default policy.
 */
public final class InferredSite {
  private static final String HEADING = "# Inferred from accounting logs by qferry rehearse.\n";
  private static final Pattern NAME = Pattern.compile("[\\w][\\w.@-]*");

  private final Map<String, SeenHosts.Host> hosts;
  private final Set<String> queues = new TreeSet<>();

  private InferredSite(History history, Dialect dialect) {
    Site nothing = new Site(Optional.of(dialect), Settings.none(), List.of(), List.of());
    hosts = SeenHosts.in(history, new LoggedRequests(nothing));
    history.jobs().stream()
        .map(job -> job.ask().queue())
        .distinct()
        .forEach(queue -> queues.add(queue.isEmpty() ? "batch" : queue));
    // A log's text must not become the syntax of a file. A job that needs such a name is reported
    // as refused.
    hosts.keySet().removeIf(InferredSite::isOdd);
    hosts.values().forEach(host -> host.features.removeIf(InferredSite::isOdd));
    queues.removeIf(InferredSite::isOdd);
  }

  private static boolean isOdd(String name) {
    return !NAME.matcher(name).matches();
  }

  public static List<NewFile> of(History history) {
    return history.formats().equals(Set.of(History.Format.LSF))
        ? new InferredSite(history, Dialect.LSF).openlava()
        : new InferredSite(history, Dialect.PBS).torque();
  }

  private String defaultQueue() {
    return queues.isEmpty() || queues.contains("batch") ? "batch" : queues.iterator().next();
  }

  private List<NewFile> torque() {
    StringBuilder nodes = new StringBuilder(HEADING);
    StringBuilder server = new StringBuilder(HEADING);
    StringBuilder arches = new StringBuilder();
    hosts.forEach(
        (name, host) -> {
          nodes
              .append(name)
              .append(" np=")
              .append(host.slots)
              .append(host.gpus > 0 ? " gpus=" + host.gpus : "");
          host.features.forEach(feature -> nodes.append(' ').append(feature));
          nodes.append('\n');
          String arch = host.arch().orElse("");
          if (!isOdd(arch)) {
            arches.append(
                "%s\n     state = free\n     np = %d\n     ntype = cluster\n     status = arch=%s\n\n"
                    .formatted(name, host.slots, arch));
          }
        });
    queues.forEach(
        queue ->
            server
                .append("create queue ")
                .append(queue)
                .append(" queue_type=execution, enabled=true, started=true\n"));
    server.append("set server default_queue = ").append(defaultQueue()).append('\n');
    return Stream.of(
            file("nodes", nodes),
            file("qmgr.conf", server),
            file("pbsnodes.txt", arches),
            file(
                "maui.cfg",
                HEADING + "QUEUETIMEWEIGHT 1\nBACKFILLPOLICY FIRSTFIT\nRESERVATIONDEPTH 1\n"))
        .filter(file -> !file.content().isEmpty())
        .toList();
  }

  private List<NewFile> openlava() {
    Set<String> features = new TreeSet<>();
    hosts.values().forEach(host -> features.addAll(host.features));
    Map<String, List<String>> amounts = new TreeMap<>();
    hosts.forEach(
        (name, host) ->
            host.counted.forEach(
                (resource, amount) ->
                    amounts
                        .computeIfAbsent(resource, first -> new ArrayList<>())
                        .add(amount + "@[" + name + "]")));
    amounts.keySet().removeIf(name -> isOdd(name) || features.contains(name));
    Stream<String> resources =
        Stream.concat(
            features.stream().map(name -> name + " Boolean () () ()"),
            amounts.keySet().stream().map(name -> name + " Numeric () N ()"));
    String map =
        section(
            "ResourceMap",
            "RESOURCENAME LOCATION",
            amounts.entrySet().stream()
                .map(it -> it.getKey() + " (" + String.join(" ", it.getValue()) + ")"));
    return List.of(
        file(
            "lsf.shared",
            HEADING
                + section(
                    "Resource", "RESOURCENAME TYPE INTERVAL INCREASING DESCRIPTION", resources)),
        file(
            "lsf.cluster.inferred",
            HEADING
                + section(
                    "Host",
                    "HOSTNAME server RESOURCES",
                    hosts.entrySet().stream()
                        .map(
                            host ->
                                host.getKey()
                                    + " 1 ("
                                    + String.join(" ", host.getValue().features)
                                    + ")"))
                + map),
        file(
            "lsb.hosts",
            HEADING
                + section(
                    "Host",
                    "HOST_NAME MXJ",
                    hosts.entrySet().stream()
                        .map(host -> host.getKey() + " " + host.getValue().slots))),
        file(
            "lsb.queues",
            queues.stream()
                .map(queue -> section("Queue", "QUEUE_NAME = " + queue, Stream.of("EXCLUSIVE = Y")))
                .collect(joining("", HEADING, ""))),
        file(
            "lsb.params",
            HEADING + section("Parameters", "DEFAULT_QUEUE = " + defaultQueue(), Stream.of())));
  }

  private static String section(String name, String firstLine, Stream<String> rows) {
    return Stream.concat(Stream.of(firstLine), rows)
        .collect(joining("\n", "Begin " + name + "\n", "\nEnd " + name + "\n"));
  }

  private static NewFile file(String name, CharSequence text) {
    return NewFile.text(name, "inferred from the logs", text);
  }
}
