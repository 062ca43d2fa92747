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
import org.qferry.model.job.Job;
import org.qferry.model.job.RefusedException;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.slurm.view.JobFilter;
import org.qferry.shims.slurm.view.SlurmErrors;
import org.qferry.shims.slurm.view.SlurmIds;

/** {@code scontrol}. */
public record Scontrol(ShimCall call) {

  private static final Comparator<String> BY_NUMBER =
      Comparator.comparing((String host) -> host.replaceFirst("[0-9]+$", ""))
          .thenComparing(String::length)
          .thenComparing(Comparator.naturalOrder());

  /** Clients choose their options by it. */
  public static final String VERSION = "slurm 22.05.8";

  public int run() throws Complaint {
    if (call.operands().isEmpty()) {
      throw new Complaint(1, "Usage: scontrol " + call.declaration().synopsis());
    }
    String command = call.operands().get(0);
    List<String> rest = call.operandsAfter(1);

    switch (spelledOut(
            command, "show hold uhold release suspend resume update reconfigure ping version")
        .orElse("")) {
      case "show" -> show(rest);
      case "hold" -> change(rest, job -> new Change.Hold(Set.of(holder(job))));
      case "uhold" -> change(rest, job -> new Change.Hold(Set.of(Job.Hold.USER)));
      case "release" -> change(rest, job -> new Change.Release(EnumSet.allOf(Job.Hold.class)));
      case "suspend" -> change(rest, job -> new Change.Suspend());
      case "resume" -> change(rest, job -> new Change.Resume());
      case "update" -> JobUpdate.apply(rest, call);
      case "reconfigure" -> reconfigure();
      case "ping" ->
          call.println("Slurmctld(primary) at " + call.cluster().serverName() + " is UP");
      case "version" -> call.println(VERSION);
      default ->
          throw new Complaint(
              1,
              "invalid keyword: "
                  + command
                  + "\nqferry's scontrol takes: "
                  + call.declaration().synopsis());
    }
    return 0;
  }

  private Job.Hold holder(Job job) {
    return call.isManager() && !call.owns(job) ? Job.Hold.SYSTEM : Job.Hold.USER;
  }

  /** Words may be shortened, or be plural. */
  private static Optional<String> spelledOut(String word, String choices) {
    String given = word.toLowerCase(Locale.ROOT);
    return Stream.of(choices.split(" "))
        .filter(choice -> given.length() > 1 && (choice + "s").startsWith(given))
        .findFirst();
  }

  private void show(List<String> words) throws Complaint {
    String[] parts = String.join("=", words).split("=", 2);
    Optional<String> name = parts.length == 2 ? Optional.of(parts[1]) : Optional.empty();

    switch (spelledOut(
            parts[0],
            "jobid jobs nodename nodes partitionname partitions configuration hostnames hostlist hostlistsorted")
        .orElse("")) {
      case "jobid", "jobs" -> ShowJob.print(name, call);
      case "nodename", "nodes" -> SiteRecords.printNodes(name, call);
      case "partitionname", "partitions" -> SiteRecords.printPartitions(name, call);
      case "configuration" -> SiteRecords.printConfiguration(call);
      case "hostnames" ->
          JobFilter.hosts(
                  name.or(() -> call.environment().get("SLURM_JOB_NODELIST"))
                      .orElseThrow(() -> SlurmErrors.error(call, "host list is empty")),
                  call)
              .forEach(call::println);
      case "hostlist" -> call.println(HostLists.compress(JobFilter.hosts(name.orElse(""), call)));
      case "hostlistsorted" ->
          call.println(
              HostLists.compress(
                  JobFilter.hosts(name.orElse(""), call).stream().sorted(BY_NUMBER).toList()));
      default -> throw new Complaint(1, "invalid entity:" + parts[0] + " for keyword:show");
    }
  }

  private void change(List<String> lists, Function<Job, Change> change) throws Complaint {
    List<String> ids =
        lists.stream()
            .flatMap(list -> SlurmIds.split(list.replaceFirst("(?i)^job(id)?=", "")).stream())
            .toList();
    if (ids.isEmpty()) {
      throw new Complaint(1, "too few arguments: a job id is needed");
    }
    Optional<String> failure = Optional.empty();
    for (String id : ids) {
      Optional<String> words = JobChange.attempt(id, change, call);
      words.ifPresent(cause -> call.err().println(cause + " for job " + id));
      failure = words.isPresent() ? words : failure;
    }
    if (failure.isPresent()) {
      throw new Complaint(1, "slurm_suspend error: " + failure.get());
    }
  }

  private void reconfigure() throws Complaint {
    try {
      call.cluster().reconfigure(call.caller());
    } catch (RefusedException e) {
      throw new Complaint(
          1, "slurm_reconfigure error: " + (call.isManager() ? e.getMessage() : "Invalid user id"));
    }
  }
}
