package org.qferry.shims.lsf.list;

import java.io.IOException;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.model.job.Job;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.lsf.hosts.LsfHost;
import org.qferry.shims.lsf.report.ChosenFields;
import org.qferry.shims.lsf.report.LongFormat;
import org.qferry.shims.lsf.view.JobSelection;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.lsf.view.LsfJob;
import org.qferry.shims.lsf.view.LsfSiteView;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.text.Text;

/** {@code bjobs}: which jobs to show, in what order, and in which view. */
public record Bjobs(ShimCall call, JobSelection choice) {
  private static final String CONSISTENT_EXIT_CODE = "LSB_BJOBS_CONSISTENT_EXIT_CODE";

  public int run() throws Complaint, IOException {
    boolean hasLayout = call.hasAny("-A", "-l", "-UF", "-w", "-W");
    Optional<String> format =
        call.value("-o").or(() -> variable("LSB_BJOBS_FORMAT").filter(given -> !hasLayout));
    Optional<ChosenFields<JobFields.Row>> fields =
        format.isPresent()
            ? Optional.of(new ChosenFields<>(call, format.get(), JobFields.ALL, JobFields.Row::in))
            : Optional.empty();
    List<String> unknown = new ArrayList<>();
    List<LsfJob> jobs =
        withReasons(chosen(unknown).stream().sorted(order(call.site())).toList(), format).stream()
            .map(LsfJob::new)
            .toList();
    if (call.has("-json")) {
      fields
          .orElseThrow(() -> Lsf.failure("bjobs: -json needs -o, to name the fields"))
          .printJson("JOBS", rows(jobs), unknown);
      return 0;
    }
    if (!jobs.isEmpty()) {
      print(jobs, fields);
    }
    unknown.forEach(id -> call.err().println(JobSelection.notFound(id)));
    if (jobs.isEmpty() && unknown.isEmpty()) {
      nothingFound().tell(call.invocation());
    }
    return status(!jobs.isEmpty(), !unknown.isEmpty());
  }

  /**
   * Openlava always fails if it finds no job. IBM LSF does only if it is set to, so an option of
   * IBM's gives that default.
   */
  private int status(boolean foundAny, boolean missedAny) {
    Optional<Boolean> consistent =
        variable(CONSISTENT_EXIT_CODE)
            .or(() -> LsfSiteView.of(call).written("lsf.conf", "", CONSISTENT_EXIT_CODE))
            .map("y"::equalsIgnoreCase);
    if (consistent.isEmpty() && call.has("-W")) {
      // Those who use it take any failure for the scheduler's.
      return 0;
    }
    boolean fails =
        consistent.orElse(!call.has("-o")) ? !foundAny || missedAny : !foundAny && missedAny;
    return fails ? Lsf.FAILED : 0;
  }

  private List<JobFields.Row> rows(List<LsfJob> jobs) {
    ZonedDateTime now = call.now();
    return jobs.stream()
        .map(job -> new JobFields.Row(job, call.cluster(), now, Optional.empty()))
        .toList();
  }

  private List<Job> withReasons(List<Job> jobs, Optional<String> format) {
    return call.hasAny("-p", "-l", "-UF")
            || format.filter(fields -> fields.matches("(?is).*pend_reason.*")).isPresent()
        ? LsfHost.withExclusiveHostsNamed(JobFacts.withQuotas(jobs, call.cluster()), call.cluster())
        : jobs;
  }

  /** Openlava picks by project and job group last, among the jobs that the other filters leave. */
  private Complaint nothingFound() {
    String where = Text.ifAny("project %s", call.value("-P"));
    where = where.isEmpty() ? Text.ifAny("job group %s", call.value("-g")) : where;
    return !where.isEmpty()
            && choice.inAnyProjectOrJobGroup().stream().anyMatch(job -> isInStateAsked(job, false))
        ? Lsf.failure("No job found in " + where)
        : choice.nothingFound(kindAsked());
  }

  private Optional<String> variable(String name) {
    return call.environment().get(name).filter(value -> !value.isBlank());
  }

  /**
   * @param unknown gets the ids that name no job
   */
  private Collection<Job> chosen(List<String> unknown) throws Complaint {
    if (choice.ids().isEmpty()) {
      return (call.hasAny("-a", "-A", "-d") ? choice.filtered() : choice.unfinished())
          .stream().filter(job -> isInStateAsked(job, false)).toList();
    }
    return choice.named(job -> isInStateAsked(job, true), unknown::add);
  }

  private void print(List<LsfJob> jobs, Optional<ChosenFields<JobFields.Row>> fields)
      throws Complaint {
    if (fields.isPresent()) {
      fields.get().print(rows(jobs));
    } else if (call.hasAny("-l", "-UF")) {
      new LongListing(call, LongFormat.of(call)).print(jobs);
    } else if (call.has("-A")) {
      new BjobsTable(call).printArrays(jobs);
    } else {
      new BjobsTable(call).print(jobs);
    }
  }

  private boolean isInStateAsked(Job job, boolean wasNamed) {
    if (call.has("-a") || !call.hasAny("-d", "-p", "-r", "-s")) {
      return wasNamed || call.hasAny("-a", "-A") || !job.isFinished();
    }
    return isInState(job, call);
  }

  /** Whether one of {@code -d}, {@code -p}, {@code -r} and {@code -s} asks for it. */
  static boolean isInState(Job job, ShimCall call) {
    boolean suspended = new LsfJob(job).isSuspended();
    return (call.has("-d") && job.isFinished())
        || (call.has("-p") && job.isWaiting() && !job.runsOnOldSystem())
        || (call.has("-r") && (job.isRunning() || job.runsOnOldSystem()) && !suspended)
        || (call.has("-s") && suspended);
  }

  private String kindAsked() {
    return call.hasAny("-a", "-A")
        ? ""
        : Stream.of("-p pending ", "-r running ", "-s suspended ", "-d recently finished ")
            .filter(kind -> call.has(kind.substring(0, 2)))
            .map(kind -> kind.substring(3))
            .findFirst()
            .orElse("unfinished ");
  }

  /** Running, then waiting in the order of dispatch, then finished. */
  private static Comparator<Job> order(Site site) {
    Map<String, Integer> tiers = new HashMap<>();
    site.queues().forEach(queue -> tiers.put(queue.name(), queue.get(Queue.TIER).orElse(0)));
    return Comparator.<Job>comparingInt(job -> job.isRunning() ? 0 : job.isWaiting() ? 1 : 2)
        .thenComparingInt(job -> job.isWaiting() ? -tiers.getOrDefault(job.queue(), 0) : 0)
        .thenComparingLong(job -> job.isWaiting() ? job.rank() : 0)
        .thenComparing(Job::id);
  }
}
