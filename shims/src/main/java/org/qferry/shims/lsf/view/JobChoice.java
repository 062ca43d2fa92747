package org.qferry.shims.lsf.view;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Job;
import org.qferry.model.request.value.ArraySpec;
import org.qferry.model.text.Wildcard;
import org.qferry.model.user.Account;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.text.Indexes;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.text.Options;

/** Which jobs a command means: by id, or by the filters that bjobs, bkill and their kin share. */
public final class JobChoice {
  private static final Pattern ID = Pattern.compile("([0-9]{1,18})(?:\\[(.+)])?");

  private final LsfCall asked;
  private final Options options;
  private final List<String> operands;
  private final Set<String> hosts = new HashSet<>();

  /** Fails if a filter names something that the site does not have, or an id is not one. */
  public JobChoice(LsfCall asked, List<String> operands) throws Complaint {
    this.asked = asked;
    this.options = asked.options();
    this.operands = operands;
    for (String queue : options.value("-q").stream().toList()) {
      asked.view().queue(queue);
    }
    for (String host : LsfSiteView.words(options.value("-m").orElse(""))) {
      hosts.addAll(asked.view().hosts(host));
    }
    for (String id : ids()) {
      named(id);
    }
  }

  /** The ids given. {@code 0} stands for no id in particular. */
  public List<String> ids() {
    return operands.stream().map(String::strip).filter(id -> !id.equals("0")).toList();
  }

  public List<Job> named(String id) throws Complaint {
    return named(id, asked.call(), asked.cluster());
  }

  /** Of {@code 12}, {@code 12[3]} or {@code 12[1,5-7]}: anyone's, finished or not. */
  public static List<Job> named(String id, Invocation call, Cluster cluster) throws Complaint {
    Predicate<JobId> covers = covering(id);
    return cluster.jobs(JobId.of(Long.parseLong(id.split("\\[", 2)[0]))).stream()
        .filter(job -> covers.test(job.id()) && cluster.maySee(call.caller(), job))
        .toList();
  }

  /** Tests for the jobs that an id stands for. */
  public static Predicate<JobId> covering(String id) throws Complaint {
    Matcher parts = ID.matcher(id);
    Optional<ArraySpec> indexes =
        parts.matches()
            ? Optional.ofNullable(parts.group(2)).flatMap(Indexes::parse)
            : Optional.empty();
    if (!parts.matches() || (parts.group(2) != null && indexes.isEmpty())) {
      throw Lsf.failure(id + ": Illegal job ID.");
    }
    long number = Long.parseLong(parts.group(1));
    return job -> job.number() == number && indexes.map(range -> range.covers(job)).orElse(true);
  }

  /** The caller's own jobs, or those of {@code -u}, that pass the other filters. */
  public List<Job> filtered() {
    return filtered(asked.cluster().jobs());
  }

  /** Those of {@link #filtered()} that wait or run. */
  public List<Job> unfinished() {
    return filtered(asked.cluster().unfinishedJobs());
  }

  private List<Job> filtered(List<Job> jobs) {
    Account caller = asked.call().caller();
    Predicate<String> users =
        options.value("-u").map(asked.view()::users).orElse(caller.user()::equals);
    boolean narrowed = options.hasAny("-q", "-P", "-G", "-g", "-m", "-J");
    return jobs.stream()
        .filter(
            job ->
                users.test(job.owner().user())
                    && asked.cluster().maySee(caller, job)
                    && (!narrowed || passes(job)))
        .toList();
  }

  /**
   * What a command that changes jobs is to act on. With no name and no {@code 0}, filters mean only
   * the newest job that they match.
   */
  public List<String> idsToChange(Predicate<Job> eligible) throws Complaint {
    if (!ids().isEmpty()) {
      return ids();
    } else if (operands.isEmpty() && !options.hasAny("-J", "-m", "-q", "-u", "-g")) {
      throw asked.misuse();
    }
    List<JobId> matching = filtered().stream().filter(eligible).map(Job::id).toList();
    if (matching.isEmpty()) {
      throw nothingFound("unfinished ");
    }
    boolean all = options.has("-J") || !operands.isEmpty();
    return matching.stream().skip(all ? 0 : matching.size() - 1).map(JobId::toString).toList();
  }

  public boolean passes(Job job) {
    LsfJob shown = new LsfJob(job);
    return options.value("-q").map(job.queue()::equals).orElse(true)
        && options.value("-P").map(project -> project.equals(shown.project())).orElse(true)
        && options
            .value("-G")
            .map(group -> shown.option("-G").equals(Optional.of(group)))
            .orElse(true)
        && options
            .value("-g")
            .map(
                group ->
                    (shown.option("-g").orElse("") + "/")
                        .startsWith(group.replaceFirst("/*$", "/")))
            .orElse(true)
        && (!options.has("-m") || JobFacts.hosts(job).stream().anyMatch(hosts::contains))
        && options
            .value("-J")
            .map(Wildcard::new)
            .map(name -> name.matches(job.request().name()) || name.matches(shown.name()))
            .orElse(true);
  }

  /** What to say when the filters leave nothing. */
  public Complaint nothingFound(String kindOfJob) {
    return Lsf.failure(
        options
            .value("-J")
            .map(JobChoice::notFound)
            .orElse(
                "No "
                    + kindOfJob
                    + "job found"
                    + options.value("-q").map(queue -> " in queue <" + queue + ">").orElse("")
                    + options.value("-m").map(host -> " on host/group <" + host + ">").orElse("")));
  }

  public static String notFound(String idOrName) {
    return "Job <" + idOrName + "> is not found";
  }
}
