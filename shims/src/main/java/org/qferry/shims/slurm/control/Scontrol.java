package org.qferry.shims.slurm.control;

import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.qferry.grammars.hostlist.HostLists;
import org.qferry.model.cluster.Change;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Job;
import org.qferry.model.job.RefusedException;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.Shim;
import org.qferry.shims.slurm.view.JobFilter;
import org.qferry.shims.slurm.view.SlurmCommand;
import org.qferry.shims.slurm.view.SlurmIds;
import org.qferry.shims.slurm.view.Usage;
import org.qferry.shims.text.Options;

/** {@code scontrol}. */
public final class Scontrol {
  private static final String COMMANDS =
      "{show {job|node|partition|config|hostnames|hostlist} [NAME] | {hold|uhold|release|suspend|resume} JOBID... | update JobId=ID KEY=VALUE... | reconfigure | ping}";

  public static final Shim COMMAND =
      new SlurmCommand(
          "--all|-a --details|-d --local --oneliner|-o --quiet|-Q",
          "--clusters|-M= --future|-F --uid|-u=",
          COMMANDS,
          Scontrol::run);

  private Scontrol() {}

  private static int run(Options options, Invocation call, Cluster cluster) throws Complaint {
    if (options.operands().isEmpty()) {
      throw new Complaint(1, "Usage: scontrol " + COMMANDS);
    }
    String command = options.operands().get(0);
    List<String> rest = options.operands().subList(1, options.operands().size());
    boolean isManager = cluster.isManager(call.caller());
    switch (spelledOut(
            command, "show hold uhold release suspend resume update reconfigure ping version")
        .orElse("")) {
      case "show" -> show(rest, options, call, cluster);
      case "hold" ->
          change(
              rest,
              job ->
                  new Change.Hold(
                      Set.of(
                          isManager && !job.belongsTo(call.caller())
                              ? Job.Hold.SYSTEM
                              : Job.Hold.USER)),
              call,
              cluster);
      case "uhold" -> change(rest, job -> new Change.Hold(Set.of(Job.Hold.USER)), call, cluster);
      case "release" ->
          change(rest, job -> new Change.Release(EnumSet.allOf(Job.Hold.class)), call, cluster);
      case "suspend" -> change(rest, job -> new Change.Suspend(), call, cluster);
      case "resume" -> change(rest, job -> new Change.Resume(), call, cluster);
      case "update" -> JobUpdate.apply(rest, call, cluster);
      case "reconfigure" -> reconfigure(call, cluster);
      case "ping" -> call.out().println("Slurmctld(primary) at " + cluster.serverName() + " is UP");
      case "version" -> Usage.version(call);
      default ->
          throw new Complaint(
              1, "invalid keyword: " + command + "\nqferry's scontrol takes: " + COMMANDS);
    }
    return 0;
  }

  /** Words may be shortened, or be plural. */
  private static Optional<String> spelledOut(String word, String choices) {
    String given = word.toLowerCase(Locale.ROOT);
    return Stream.of(choices.split(" "))
        .filter(choice -> given.length() > 1 && (choice + "s").startsWith(given))
        .findFirst();
  }

  private static void show(List<String> words, Options options, Invocation call, Cluster cluster)
      throws Complaint {
    String[] parts = String.join("=", words).split("=", 2);
    Optional<String> name = parts.length == 2 ? Optional.of(parts[1]) : Optional.empty();
    Records records = new Records(call.out(), options.has("--oneliner"));
    switch (spelledOut(
            parts[0],
            "jobid jobs nodename nodes partitionname partitions configuration hostnames hostlist hostlistsorted")
        .orElse("")) {
      case "jobid", "jobs" -> ShowJob.print(name, options.has("--details"), records, call, cluster);
      case "nodename", "nodes" -> SiteRecords.printNodes(name, records, call, cluster);
      case "partitionname", "partitions" -> SiteRecords.printPartitions(name, records, cluster);
      case "configuration" -> SiteRecords.printConfiguration(call, cluster);
      case "hostnames" ->
          JobFilter.hosts(
                  name.or(() -> call.environment().get("SLURM_JOB_NODELIST"))
                      .orElseThrow(() -> Usage.error(call, "host list is empty")),
                  call)
              .forEach(call.out()::println);
      case "hostlist" ->
          call.out().println(HostLists.compress(JobFilter.hosts(name.orElse(""), call)));
      case "hostlistsorted" ->
          call.out()
              .println(
                  HostLists.compress(
                      JobFilter.hosts(name.orElse(""), call).stream()
                          .sorted(
                              Comparator.comparing(
                                      (String host) -> host.replaceFirst("[0-9]+$", ""))
                                  .thenComparing(String::length)
                                  .thenComparing(Comparator.naturalOrder()))
                          .toList()));
      default -> throw new Complaint(1, "invalid entity:" + parts[0] + " for keyword:show");
    }
  }

  private static void change(
      List<String> lists, Function<Job, Change> change, Invocation call, Cluster cluster)
      throws Complaint {
    List<String> ids =
        lists.stream()
            .flatMap(list -> SlurmIds.split(list.replaceFirst("(?i)^job(id)?=", "")).stream())
            .toList();
    if (ids.isEmpty()) {
      throw new Complaint(1, "too few arguments: a job id is needed");
    }
    Optional<String> failure = Optional.empty();
    for (String id : ids) {
      Optional<String> words = JobChange.attempt(id, change, call, cluster);
      words.ifPresent(cause -> call.err().println(cause + " for job " + id));
      failure = words.isPresent() ? words : failure;
    }
    if (failure.isPresent()) {
      throw new Complaint(1, "slurm_suspend error: " + failure.get());
    }
  }

  private static void reconfigure(Invocation call, Cluster cluster) throws Complaint {
    try {
      cluster.reconfigure(call.caller());
    } catch (RefusedException e) {
      throw new Complaint(
          1,
          "slurm_reconfigure error: "
              + (cluster.isManager(call.caller()) ? e.getMessage() : "Invalid user id"));
    }
  }
}
