package org.qferry.shims.lsf;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobId;
import org.qferry.model.job.JobState;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.text.OptionTable;
import org.qferry.shims.text.Options;

/** {@code bjobs}: which jobs to show, in what order, and in which view. */
final class Bjobs {
  private static final OptionTable OPTIONS =
      new OptionTable(
          LsfCommands.WORDING,
          "-a -A -d -h -J= -l -m= -noheader -o= -p -P= -q= -r -s -u= -UF -V -w",
          "-g= -G= -json -N= -sum -W -X");

  private Bjobs() {}

  static int run(Invocation call, Cluster cluster) throws Complaint {
    Options options = OPTIONS.parse(call);
    if (options.has("-V")) {
      return LsfCommands.version(call);
    } else if (options.has("-h")) {
      throw new Complaint(
          0, "Usage: bjobs " + OPTIONS.synopsis() + " [JOBID | \"JOBID[INDEXES]\"]...");
    }
    JobChoice choice = new JobChoice(call, cluster, options);
    choice.check();
    Map<JobId, Job> chosen = new HashMap<>();
    List<Complaint> complaints = new ArrayList<>();
    for (String id : choice.ids()) {
      List<Job> named =
          choice.named(id).stream()
              .filter(job -> choice.passes(job) && isInStateAsked(job, options, true))
              .toList();
      named.forEach(job -> chosen.put(job.id(), job));
      if (named.isEmpty()) {
        complaints.add(new Complaint(LsfCommands.FAILED, "Job <" + id + "> is not found"));
      }
    }
    if (choice.ids().isEmpty()) {
      choice.filtered().stream()
          .filter(job -> isInStateAsked(job, options, false))
          .forEach(job -> chosen.put(job.id(), job));
      if (chosen.isEmpty()) {
        throw choice.nothingFound(kindAsked(options));
      }
    }
    if (!chosen.isEmpty()) {
      print(
          chosen.values().stream().sorted(order(cluster.site())).map(LsfJob::new).toList(),
          call,
          cluster,
          options);
    }
    return complaints.stream().mapToInt(complaint -> complaint.tell(call)).max().orElse(0);
  }

  private static void print(List<LsfJob> jobs, Invocation call, Cluster cluster, Options options)
      throws Complaint {
    if (options.has("-o")) {
      ChosenFields.print(jobs, call, options);
    } else if (options.hasAny("-l", "-UF")) {
      new LongListing(call, cluster, options.has("-UF")).print(jobs);
    } else if (options.has("-A")) {
      new JobTable(call, options).printArrays(jobs, cluster);
    } else {
      new JobTable(call, options).print(jobs);
    }
  }

  private static boolean isInStateAsked(Job job, Options options, boolean wasNamed) {
    if (options.has("-a") || !options.hasAny("-d", "-p", "-r", "-s")) {
      return wasNamed || options.hasAny("-a", "-A") || !job.isFinished();
    }
    boolean suspended = JobFacts.isIn(job, JobState.Phase.SUSPENDED);
    return (options.has("-d") && job.isFinished())
        || (options.has("-p") && job.isWaiting())
        || (options.has("-r") && job.isRunning() && !suspended)
        || (options.has("-s") && suspended);
  }

  private static String kindAsked(Options options) {
    return options.hasAny("-a", "-A")
        ? ""
        : options.has("-p")
            ? "pending "
            : options.has("-r")
                ? "running "
                : options.has("-s")
                    ? "suspended "
                    : options.has("-d") ? "recently finished " : "unfinished ";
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
