package org.qferry.migration.verify.trial;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.qferry.cluster.Caller;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.migration.verify.live.Cleanup;
import org.qferry.migration.verify.live.UserDatabase;
import org.qferry.migration.verify.probe.Mentions;
import org.qferry.model.Bytes;
import org.qferry.model.Environment;
import org.qferry.model.site.Node;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Scope;
import org.qferry.slurm.command.LocalCaller;

/** A private Slurm on this machine, which is gone when this process is. */
public final class TrialCluster implements Closeable {
  /** A slurmd for each of more nodes would burden the machine, and tell nothing new. */
  private static final int MOST_NODES_WITH_DAEMONS = 32;

  private static final long FIRST_MADE_UP_ID = 40_000;

  /** A user and a group that no rule names. */
  private static final String OUTSIDER = "outsider";

  private final Path program;
  private final Environment environment;
  private final LocalCaller host;
  private final Path work;
  private final Cleanup cleanup;

  /**
   * @param program the package's private cluster
   */
  public TrialCluster(Path program, Environment environment) throws IOException {
    this.program = program;
    this.environment = environment;
    host = new LocalCaller(environment);
    work = Files.createTempDirectory("qferry-trial-");
    cleanup =
        new Cleanup(
            environment,
            "\"$1\" stop \"$2/cluster\"; rm -rf \"$2\"",
            program.toString(),
            work.toString());
  }

  /**
   * Installs converted files as the manual says, on nodes and for users like the old site's.
   *
   * @param forJobs jobs are to run, and with them the site's hooks, as root
   */
  public void boot(Path converted, Site old, boolean forJobs) throws IOException {
    Path files = Files.createDirectory(files());
    try (Stream<Path> entries = Files.list(converted)) {
      for (Path file : entries.filter(Files::isRegularFile).toList()) {
        Files.copy(file, files.resolve(file.getFileName()));
      }
    }
    Files.write(
        work.resolve("hardware"), old.nodes().stream().map(TrialCluster::hardware).toList());
    writeAccounts(new Mentions(old), forJobs);
    List<String> start =
        new ArrayList<>(
            List.of("start", "--hardware", work + "/hardware", "--accounts", work.toString()));
    if (old.nodes().size() > MOST_NODES_WITH_DAEMONS) {
      start.add("--controller-only");
    }
    if (forJobs) {
      start.addAll(List.of("--fast", "--confine", "--daemons=" + someOfEachKind(old)));
      old.nodes().stream()
          .flatMap(node -> node.get(Node.SCRATCH).stream())
          .distinct()
          .forEach(folder -> start.add("--make=" + folder));
    }
    if (Files.exists(files.resolve("sacctmgr.sh"))) {
      Path conf = files.resolve("slurm.conf");
      Files.writeString(
          conf, Files.readString(conf).replaceAll("(?m)^#(Include accounting\\.conf)", "$1"));
      start.addAll(List.of("--accounting", "--setup", "sacctmgr.sh"));
    }
    start.addAll(List.of(work + "/cluster", files.toString()));
    call(start);
    if (Files.exists(files.resolve("scontrol.sh"))) {
      call(List.of("run", work + "/cluster", "/etc/slurm/scontrol.sh"));
    }
  }

  /** The converted files, line for line, with accounting switched on. */
  public Path files() {
    return work.resolve("etc");
  }

  /** As many nodes as may have daemons. The kinds of node take turns. */
  private static String someOfEachKind(Site old) {
    List<Set<String>> queues =
        old.queues().stream().map(queue -> Set.copyOf(queue.list(Queue.NODES))).toList();
    Map<List<Object>, Integer> counts = new HashMap<>();
    Map<String, Integer> turns = new TreeMap<>();
    for (Node node : old.nodes()) {
      if (node.cpus() > 0 && node.state() == Node.State.UP) {
        List<Object> kind =
            List.of(
                node.cpus(),
                node.list(Node.FEATURES),
                queues.stream().map(names -> names.contains(node.name())).toList());
        turns.put(SlurmNames.node(node.name()), counts.merge(kind, 1, Integer::sum));
      }
    }
    return turns.entrySet().stream()
        .sorted(Map.Entry.comparingByValue())
        .limit(MOST_NODES_WITH_DAEMONS)
        .map(Map.Entry::getKey)
        .collect(joining(","));
  }

  /** As {@code slurmd -C} would print it, as far as the site's files tell. */
  private static String hardware(Node node) {
    return "NodeName="
        + SlurmNames.node(node.name())
        + node.get(Node.PROCESSORS)
            .or(() -> node.get(Node.TOPOLOGY).map(Node.Topology::threads))
            .map(it -> " CPUs=" + it)
            .orElse("")
        + node.get(Node.MEMORY).map(it -> " RealMemory=" + it.megabytes()).orElse("")
        + node.get(Node.TEMPORARY_DISK).map(it -> " TmpDisk=" + it.megabytes()).orElse("");
  }

  /**
   * This machine's accounts, with one more for each user and group that the site names and it
   * lacks.
   */
  private void writeAccounts(Mentions mentions, boolean withHomes) throws IOException {
    Set<String> users = new TreeSet<>(mentions.names(Scope.Dimension.USER));
    Set<String> groups = new TreeSet<>(mentions.unixGroups());
    List<String[]> passwd = new ArrayList<>(UserDatabase.entries(host, "passwd", users, 7));
    List<String[]> group = new ArrayList<>(UserDatabase.entries(host, "group", groups, 4));
    Set<String> taken =
        Stream.concat(passwd.stream(), group.stream()).map(entry -> entry[2]).collect(toSet());
    Iterator<String> ids =
        LongStream.iterate(FIRST_MADE_UP_ID, id -> id + 1)
            .mapToObj(Long::toString)
            .filter(id -> !taken.contains(id))
            .iterator();

    Map<String, String> gids = new HashMap<>();
    group.forEach(entry -> gids.putIfAbsent(entry[0], entry[2]));
    Map<String, String> newcomers = new TreeMap<>();
    users.stream()
        .filter(name -> !gids.containsKey(name))
        .forEach(name -> newcomers.put(name, OUTSIDER));
    newcomers.put(OUTSIDER, OUTSIDER);
    // Two members show whether a group's limit is shared.
    groups.forEach(
        name -> Stream.of("_1", "_2").forEach(suffix -> newcomers.put(name + suffix, name)));
    passwd.forEach(entry -> newcomers.remove(entry[0]));
    newcomers.keySet().removeIf(name -> !SlurmNames.isPlain(name));
    newcomers.forEach(
        (name, own) -> {
          if (!gids.containsKey(own)) {
            gids.put(own, ids.next());
            group.add(new String[] {own, "x", gids.get(own), ""});
          }
          passwd.add(new String[] {name, "x", ids.next(), gids.get(own), "", "/", "/bin/sh"});
        });
    if (withHomes) {
      passwd.stream()
          .filter(entry -> !entry[2].equals("0"))
          .forEach(entry -> entry[5] = "/run/home/" + entry[0]);
    }
    Files.write(
        work.resolve("passwd"), passwd.stream().map(entry -> String.join(":", entry)).toList());
    Files.write(
        work.resolve("group"), group.stream().map(entry -> String.join(":", entry)).toList());
  }

  private void call(List<String> arguments) throws IOException {
    List<Bytes> command =
        Stream.concat(Stream.of(program.toString()), arguments.stream()).map(Bytes::of).toList();
    Caller.Result result =
        cleanup.before(() -> host.run(command, environment, Bytes.EMPTY, Duration.ofMinutes(20)));
    if (result.status() != 0) {
      throw new IOException(
          "the trial cluster did not start: "
              + result
                  .stderr()
                  .strip()
                  .replaceFirst("^cluster: ", "")
                  .replaceFirst("; see \\S+", ":"));
    }
  }

  /** Runs a command on its login host, on this process's own streams, and returns its status. */
  public int run(List<String> command) throws IOException {
    List<String> entering = new ArrayList<>(List.of(program.toString(), "run", work + "/cluster"));
    entering.addAll(command);
    return LocalCaller.builder(entering, environment)
        .inheritIO()
        .start()
        .onExit()
        .join()
        .exitValue();
  }

  @Override
  public void close() {
    cleanup.close();
  }
}
