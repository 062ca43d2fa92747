package org.qferry.shims.torque.list;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.qferry.model.JobId;
import org.qferry.model.job.Job;
import org.qferry.model.request.Timing;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.torque.view.DependText;
import org.qferry.shims.torque.view.ServerError;
import org.qferry.shims.torque.view.TorqueIds;
import org.qferry.shims.torque.view.TorqueJob;

/** {@code qstat}: which jobs to show, and in which of its views. */
public record Qstat(ShimCall call) {
  public int run() throws IOException, Complaint {
    if (call.has("-F")
        && !(call.has("-f") && call.value("-F").orElseThrow().equalsIgnoreCase("json"))) {
      throw call.misuse("qstat: -F takes json, and needs -f");
    } else if (call.hasAny("-q", "-Q", "-B")) {
      new QueueListing(call).print();
      return 0;
    }
    List<Complaint> complaints = new ArrayList<>();
    List<TorqueJob> rows = chosen(complaints);
    if (ProListing.isAsked(call)) {
      new ProListing(call, new DependText(call.cluster())).print(rows);
    } else if (!rows.isEmpty() || (call.has("-x") && complaints.isEmpty())) {
      new JobListing(call, new DependText(call.cluster())).print(rows);
    }
    return complaints.stream()
        .mapToInt(complaint -> complaint.tell(call.invocation()))
        .reduce(0, (earlier, last) -> last);
  }

  /**
   * @param complaints gets one for each operand that names nothing
   */
  public List<TorqueJob> chosen(List<Complaint> complaints) {
    List<Job> jobs = inQueueOrder(call.operands().isEmpty() ? call.cluster().jobs() : List.of());
    for (String operand : call.operands()) {
      try {
        jobs.addAll(named(operand));
      } catch (Complaint complaint) {
        complaints.add(complaint);
      }
    }
    jobs.removeIf(job -> !call.maySee(job) || !isOfUsersAsked(job));
    Set<JobId> named =
        call.operands().stream()
            .flatMap(text -> TorqueIds.parse(text).stream())
            .collect(Collectors.toSet());
    return new JobRows(
        jobs, first -> call.has("-t") || named.contains(first), statesAsked(), call.cluster());
  }

  private Predicate<TorqueJob> statesAsked() {
    Predicate<TorqueJob> asked =
        call.hasAny("-i", "-r", "-c", "-e") ? this::isInStateAsked : row -> true;
    if (call.has("-H")) {
      return asked.and(row -> row.state() == 'C');
    } else if (ProListing.isAsked(call)
        && !call.has("-x")
        && call.operands().stream().allMatch(text -> TorqueIds.parse(text).isEmpty())) {
      return asked.and(row -> row.state() != 'C');
    }
    return asked;
  }

  private List<Job> named(String operand) throws Complaint {
    Optional<JobId> id = TorqueIds.parse(operand);
    if (id.isEmpty()) {
      return inQueueOrder(call.cluster().jobs()).stream().filter(inQueue(operand)).toList();
    }
    List<Job> jobs = call.cluster().jobs(id.get());
    String shown = TorqueIds.of(id.get(), call.cluster());
    if (jobs.isEmpty()) {
      throw new Complaint(ServerError.UNKNOWN_JOB, "qstat: Unknown Job Id Error " + shown);
    } else if (!call.maySee(jobs.get(0))) {
      throw new Complaint(ServerError.UNAUTHORIZED, "qstat: Unauthorized Request  " + shown);
    }
    return jobs;
  }

  /** {@code @SERVER} stands for every queue. */
  Predicate<Job> inQueue(String destination) throws Complaint {
    String queue = TorqueIds.withoutServer(destination);
    if (!queue.isEmpty() && call.site().queue(queue).isEmpty()) {
      throw new Complaint(
          ServerError.UNKNOWN_QUEUE, call.command() + ": Unknown queue destination " + destination);
    }
    return job -> queue.isEmpty() || job.queue().equals(queue);
  }

  private boolean isInStateAsked(TorqueJob row) {
    String states = (call.has("-i") ? "QHW" : "") + (call.has("-r") ? "RS" : "");
    return (states.isEmpty() || states.indexOf(row.state()) >= 0)
        && !(call.has("-c") && row.state() == 'C')
        && !(call.has("-e") && row.isInRoutingQueue());
  }

  boolean isOfUsersAsked(Job job) {
    return !call.has("-u")
        || call.items("-u").stream()
            .map(TorqueIds::withoutServer)
            .anyMatch(job.owner().user()::equals);
  }

  /** Priorities move a user's jobs among their own places, which Torque's listings do not show. */
  static List<Job> inQueueOrder(List<Job> jobs) {
    Map<String, PriorityQueue<Job>> byNumber = new HashMap<>();
    for (Job job : jobs) {
      if (job.request().get(Timing.USER_PRIORITY).orElse(0) != 0) {
        byNumber.computeIfAbsent(
            job.owner().user(), user -> new PriorityQueue<>(Comparator.comparing(Job::id)));
      }
    }
    jobs.stream()
        .filter(job -> byNumber.containsKey(job.owner().user()))
        .forEach(job -> requireNonNull(byNumber.get(job.owner().user())).add(job));
    List<Job> places = new ArrayList<>(jobs);
    places.sort(Comparator.comparingLong(Job::rank));
    places.replaceAll(
        job -> {
          PriorityQueue<Job> own = byNumber.get(job.owner().user());
          return own == null ? job : own.remove();
        });
    return places;
  }
}
