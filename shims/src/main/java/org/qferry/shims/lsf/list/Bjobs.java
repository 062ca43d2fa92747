package org.qferry.shims.lsf.list;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.model.JobId;
import org.qferry.model.job.Job;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Shim;
import org.qferry.shims.lsf.view.JobChoice;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.lsf.view.LsfCall;
import org.qferry.shims.lsf.view.LsfCommand;
import org.qferry.shims.lsf.view.LsfJob;
import org.qferry.shims.text.Options;

/** {@code bjobs}: which jobs to show, in what order, and in which view. */
public final class Bjobs {
  public static final Shim COMMAND =
      new LsfCommand(
          "-a -A -d -g= -G= -J= -json -l -m= -noheader -o= -p -P= -q= -r -s -u= -UF -w -W -X",
          "-aff -app= -aps -data -fwd -gpu -Jd= -Lp= -N= -sla= -ss -sum -WF -WL -WP -x",
          "[JOBID | \"JOBID[INDEXES]\"]...",
          asked -> new Bjobs(asked).run());

  private final LsfCall asked;
  private final Options options;
  private final JobChoice choice;

  private Bjobs(LsfCall asked) throws Complaint {
    this.asked = asked;
    this.options = asked.options();
    this.choice = new JobChoice(asked, asked.operands());
  }

  private int run() throws Complaint, IOException {
    Optional<String> format =
        options
            .value("-o")
            .or(
                () ->
                    variable("LSB_BJOBS_FORMAT")
                        .filter(given -> !options.hasAny("-A", "-l", "-UF", "-w", "-W")));
    Optional<ChosenFields> fields =
        format.isPresent() ? Optional.of(new ChosenFields(asked, format.get())) : Optional.empty();
    List<String> unknown = new ArrayList<>();
    List<LsfJob> jobs =
        chosen(unknown).stream().sorted(order(asked.site())).map(LsfJob::new).toList();
    if (options.has("-json")) {
      fields
          .orElseThrow(() -> Lsf.failure("bjobs: -json needs -o, to name the fields"))
          .printJson(jobs, unknown);
      return 0;
    }
    if (!jobs.isEmpty()) {
      print(jobs, fields);
    }
    unknown.forEach(id -> asked.call().err().println(JobChoice.notFound(id)));
    // Openlava has no -W, and those who use it take a failure for the scheduler's, not for "no
    // job".
    boolean lenient = options.has("-W");
    if (jobs.isEmpty() && unknown.isEmpty()) {
      choice.nothingFound(kindAsked()).tell(asked.call());
      boolean consistent =
          variable("LSB_BJOBS_CONSISTENT_EXIT_CODE").filter("y"::equalsIgnoreCase).isPresent();
      return lenient || consistent ? 0 : Lsf.FAILED;
    }
    return unknown.isEmpty() || lenient ? 0 : Lsf.FAILED;
  }

  private Optional<String> variable(String name) {
    return asked.call().environment().get(name).filter(value -> !value.isBlank());
  }

  /**
   * @param unknown gets the ids that name no job
   */
  private Collection<Job> chosen(List<String> unknown) throws Complaint {
    if (choice.ids().isEmpty()) {
      return (options.hasAny("-a", "-A", "-d") ? choice.filtered() : choice.unfinished())
          .stream().filter(job -> isInStateAsked(job, false)).toList();
    }
    Map<JobId, Job> chosen = new HashMap<>();
    for (String id : choice.ids()) {
      List<Job> named =
          choice.named(id).stream()
              .filter(job -> choice.passes(job) && isInStateAsked(job, true))
              .toList();
      named.forEach(job -> chosen.put(job.id(), job));
      if (named.isEmpty()) {
        unknown.add(id);
      }
    }
    return chosen.values();
  }

  private void print(List<LsfJob> jobs, Optional<ChosenFields> fields) throws Complaint {
    if (fields.isPresent()) {
      fields.get().print(jobs);
    } else if (options.hasAny("-l", "-UF")) {
      new LongListing(asked).print(jobs);
    } else if (options.has("-A")) {
      new BjobsTable(asked).printArrays(jobs);
    } else {
      new BjobsTable(asked).print(jobs);
    }
  }

  private boolean isInStateAsked(Job job, boolean wasNamed) {
    if (options.has("-a") || !options.hasAny("-d", "-p", "-r", "-s")) {
      return wasNamed || options.hasAny("-a", "-A") || !job.isFinished();
    }
    return isInState(job, options);
  }

  /** Whether one of {@code -d}, {@code -p}, {@code -r} and {@code -s} asks for it. */
  static boolean isInState(Job job, Options options) {
    boolean suspended = new LsfJob(job).isSuspended();
    return (options.has("-d") && job.isFinished())
        || (options.has("-p") && job.isWaiting())
        || (options.has("-r") && job.isRunning() && !suspended)
        || (options.has("-s") && suspended);
  }

  private String kindAsked() {
    return options.hasAny("-a", "-A")
        ? ""
        : Stream.of("-p pending ", "-r running ", "-s suspended ", "-d recently finished ")
            .filter(kind -> options.has(kind.substring(0, 2)))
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
