package org.qferry.shims.torque.list;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Job;
import org.qferry.model.site.Queue;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.Teaching;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.text.OptionTable;
import org.qferry.shims.text.Options;
import org.qferry.shims.torque.view.ServerError;
import org.qferry.shims.torque.view.Synopsis;
import org.qferry.shims.torque.view.TorqueIds;
import org.qferry.shims.torque.view.TorqueJob;

/** {@code qstat}: which jobs to show, and in which of its views. */
public final class Qstat {
  private static final String SYNOPSIS =
      """
      qstat [-f [-1] | -x | -a] [-i | -r] [-n] [-s] [-1] [-G | -M] [-u users] [-c] [-e] [-l] [-t] [JOBID | QUEUE]...
             qstat {-q | -Q [-f [-1]]} [QUEUE]...
             qstat -B [-f [-1]]""";
  public static final OptionTable OPTIONS =
      new OptionTable(
          Synopsis.wording(SYNOPSIS),
          "-1 -a -B -c -e -f -G -i -l -M -n -q -Q -r -s -t -u= -x",
          "-R -W=");

  private Qstat() {}

  public static int run(Invocation call, Cluster cluster) throws Complaint {
    Options options = OPTIONS.parse(call);

    if (options.hasAny("-q", "-Q", "-B")) {
      return QueueListing.run(call, cluster, options);
    }
    List<Job> jobs =
        new ArrayList<>(options.operands().isEmpty() ? inQueueOrder(cluster.jobs()) : List.of());
    teach(call, options);
    List<Complaint> complaints = new ArrayList<>();
    for (String operand : options.operands()) {
      try {
        jobs.addAll(named(operand, call, cluster));
      } catch (Complaint complaint) {
        complaints.add(complaint);
      }
    }
    jobs.removeIf(job -> !cluster.maySee(call.caller(), job) || !isOwnedByOneOf(job, options));
    Set<JobId> askedSingly =
        options.operands().stream()
            .map(TorqueIds::parse)
            .flatMap(Optional::stream)
            .filter(id -> id.index().isPresent())
            .collect(Collectors.toSet());
    List<TorqueJob> rows =
        rows(jobs, job -> options.has("-t") || askedSingly.contains(job.id()), cluster)
            .filter(row -> isInStateAsked(row, options))
            .toList();
    if (!rows.isEmpty() || (options.has("-x") && complaints.isEmpty())) {
      new JobListing(call, cluster, options).print(rows);
    }
    return complaints.stream()
        .mapToInt(complaint -> complaint.tell(call))
        .reduce(0, (earlier, last) -> last);
  }

  private static List<Job> named(String operand, Invocation call, Cluster cluster)
      throws Complaint {
    Optional<JobId> id = TorqueIds.parse(operand);
    if (id.isEmpty()) {
      String queue = TorqueIds.withoutServer(operand);
      if (!queue.isEmpty() && cluster.site().queue(queue).isEmpty()) {
        throw new Complaint(
            ServerError.UNKNOWN_QUEUE, "qstat: Unknown queue destination " + operand);
      }
      return inQueueOrder(cluster.jobs()).stream()
          .filter(job -> queue.isEmpty() || job.queue().equals(queue))
          .toList();
    }
    List<Job> jobs = cluster.jobs(id.get());
    if (jobs.isEmpty()) {
      throw new Complaint(
          ServerError.UNKNOWN_JOB,
          "qstat: Unknown Job Id Error " + TorqueIds.of(id.get(), cluster));
    }
    if (!cluster.maySee(call.caller(), jobs.get(0))) {
      throw new Complaint(
          ServerError.UNAUTHORIZED,
          "qstat: Unauthorized Request  " + TorqueIds.of(id.get(), cluster));
    }
    return jobs;
  }

  private static Stream<TorqueJob> rows(List<Job> jobs, Predicate<Job> singly, Cluster cluster) {
    List<TorqueJob> rows = new ArrayList<>();
    for (List<Job> elements : JobFacts.bySubmission(jobs)) {
      if (elements.get(0).id().index().isEmpty() || singly.test(elements.get(0))) {
        elements.forEach(job -> rows.add(new TorqueJob(List.of(job), false, cluster)));
      } else {
        rows.add(new TorqueJob(elements, true, cluster));
      }
    }
    return rows.stream();
  }

  private static boolean isInStateAsked(TorqueJob row, Options options) {
    if (!options.hasAny("-i", "-r", "-c", "-e")) {
      return true;
    }
    String states = (options.has("-i") ? "QHW" : "") + (options.has("-r") ? "RS" : "");
    return (states.isEmpty() || states.indexOf(row.state()) >= 0)
        && !(options.has("-c") && row.state() == 'C')
        && !(options.has("-e")
            && row.cluster().site().queue(row.first().queue()).map(Queue::routes).orElse(false));
  }

  static boolean isOwnedByOneOf(Job job, Options options) {
    return !options.has("-u")
        || options.items("-u").stream()
            .map(TorqueIds::withoutServer)
            .anyMatch(job.owner().user()::equals);
  }

  static List<Job> inQueueOrder(List<Job> jobs) {
    return jobs.stream().sorted(Comparator.comparingLong(Job::rank)).toList();
  }

  static String slurmStates(String letters) {
    return letters
        .chars()
        .mapToObj(
            letter ->
                switch (letter) {
                  case 'R' -> "RUNNING";
                  case 'S' -> "SUSPENDED";
                  case 'E' -> "COMPLETING";
                  case 'C' -> "COMPLETED,FAILED,CANCELLED,TIMEOUT";
                  default -> "PENDING";
                })
        .distinct()
        .collect(joining(","));
  }

  private static void teach(Invocation call, Options options) {
    String ids =
        options.operands().stream()
            .flatMap(text -> TorqueIds.parse(text).stream())
            .map(Teaching::id)
            .collect(joining(","));
    String queues =
        options.operands().stream()
            .filter(text -> TorqueIds.parse(text).isEmpty())
            .map(TorqueIds::withoutServer)
            .collect(joining(","));
    if (options.hasAny("-f", "-x")) {
      Teaching.show(call, "scontrol", "show", "job", ids);
    } else {
      Teaching.show(
          call,
          "squeue",
          options.hasAny("-a", "-n") ? "--long" : "",
          options.has("-t") ? "--array" : "",
          Teaching.option("--user", options.value("-u")),
          ids.isEmpty() ? "" : "--jobs=" + ids,
          queues.isEmpty() ? "" : "--partition=" + queues,
          options.hasAny("-i", "-r")
              ? "--states="
                  + slurmStates((options.has("-i") ? "Q" : "") + (options.has("-r") ? "R" : ""))
              : "");
    }
  }
}
