package org.qferry.shims.lsf.view;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.model.JobId;
import org.qferry.model.job.Job;
import org.qferry.model.request.value.ArraySpec;
import org.qferry.model.text.Wildcard;
import org.qferry.model.user.Account;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.text.Indexes;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.text.Text;

/** Which jobs a command means: by id, or by the filters that bjobs, bkill and their kin share. */
public final class JobSelection {
  private static final Pattern ID = Pattern.compile("([0-9]{1,18})(?:\\[(.+)])?");

  private final ShimCall call;

  private final List<String> operands;
  private final Set<String> hosts = new HashSet<>();

  /** Fails if a filter names something that the site does not have, or an id is not one. */
  public JobSelection(ShimCall call, List<String> operands) throws Complaint {
    this.call = call;

    this.operands = operands;
    for (String queue : call.value("-q").stream().toList()) {
      LsfSiteView.of(call).queue(queue);
    }
    hosts.addAll(LsfSiteView.of(call).hosts(LsfSiteView.words(call.value("-m").orElse(""))));
    for (String id : ids()) {
      named(id);
    }
  }

  /** The ids given. {@code 0} stands for no id in particular. */
  public List<String> ids() {
    return operands.stream().map(String::strip).filter(id -> !id.equals("0")).toList();
  }

  public List<Job> named(String id) throws Complaint {
    return named(id, call);
  }

  /** Of {@code 12}, {@code 12[3]} or {@code 12[1,5-7]}: anyone's, finished or not. */
  public static List<Job> named(String id, ShimCall call) throws Complaint {
    Predicate<JobId> covers = covering(id);
    return call.cluster().jobs(JobId.of(Long.parseLong(id.split("\\[", 2)[0]))).stream()
        .filter(job -> covers.test(job.id()) && call.maySee(job))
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

  /**
   * The jobs of the ids that pass the filters and a test.
   *
   * @param unknown is told of each id that names none
   */
  public Collection<Job> named(Predicate<Job> test, Consumer<String> unknown) throws Complaint {
    Map<JobId, Job> chosen = new TreeMap<>();
    for (String id : ids()) {
      List<Job> named = named(id).stream().filter(this::passes).filter(test).toList();
      named.forEach(job -> chosen.put(job.id(), job));
      if (named.isEmpty()) {
        unknown.accept(id);
      }
    }
    return chosen.values();
  }

  /** The caller's own jobs, or those of {@code -u}, that pass the other filters. */
  public List<Job> filtered() {
    return filtered(call.cluster().jobs());
  }

  /** Those of {@link #filtered()} that wait or run. */
  public List<Job> unfinished() {
    return filtered(call.cluster().unfinishedJobs());
  }

  /** As {@link #filtered()}, but for {@code -P} and {@code -g}. */
  public List<Job> inAnyProjectOrJobGroup() {
    return filtered(call.cluster().jobs(), this::passesButForProjectAndJobGroup);
  }

  public List<Job> filtered(List<Job> jobs) {
    return filtered(jobs, this::passes);
  }

  private List<Job> filtered(List<Job> jobs, Predicate<Job> filters) {
    Account caller = call.caller();
    Predicate<String> users =
        call.value("-u").map(LsfSiteView.of(call)::users).orElse(caller.user()::equals);
    boolean narrowed = call.hasAny("-q", "-P", "-G", "-g", "-m", "-J");
    return jobs.stream()
        .filter(job -> users.test(job.owner().user()) && call.maySee(job))
        .filter(job -> !narrowed || filters.test(job))
        .toList();
  }

  /**
   * What a command that changes jobs is to act on. With no name and no {@code 0}, filters mean only
   * the newest job that they match.
   */
  public List<String> idsToChange(Predicate<Job> eligible) throws Complaint {
    if (!ids().isEmpty()) {
      return ids();
    } else if (operands.isEmpty() && !call.hasAny("-J", "-m", "-q", "-u", "-g")) {
      throw call.misuse("");
    }
    List<JobId> matching = filtered().stream().filter(eligible).map(Job::id).toList();
    if (matching.isEmpty()) {
      throw nothingFound("unfinished ");
    }
    boolean all = call.has("-J") || !operands.isEmpty();
    return matching.stream().skip(all ? 0 : matching.size() - 1).map(JobId::toString).toList();
  }

  /** Whether it passes the filters, whoever owns it. */
  public boolean passes(Job job) {
    LsfJob shown = new LsfJob(job);
    String jobGroup = shown.jobGroup().orElse("") + "/";
    return passes("-P", project -> project.equals(shown.project()))
        && passes("-g", group -> jobGroup.startsWith(("/" + group + "/").replaceAll("/+", "/")))
        && passesButForProjectAndJobGroup(job);
  }

  private boolean passesButForProjectAndJobGroup(Job job) {
    LsfJob shown = new LsfJob(job);
    return passes("-q", job.queue()::equals)
        && passes("-G", group -> shown.option("-G").equals(Optional.of(group)))
        && passes("-m", names -> JobFacts.hosts(job).stream().anyMatch(hosts::contains))
        && passes(
            "-J",
            name ->
                Stream.of(job.request().name(), shown.name())
                    .anyMatch(new Wildcard(name)::matches));
  }

  /** What to say when the filters leave nothing. */
  public Complaint nothingFound(String kindOfJob) {
    String where =
        Text.ifAny(" in queue <%s>", call.value("-q"))
            + Text.ifAny(" on host/group <%s>", call.value("-m"));
    return Lsf.failure(
        call.value("-J")
            .map(name -> notFound(name) + where)
            .orElse("No " + kindOfJob + "job found" + where));
  }

  public static String notFound(String idOrName) {
    return "Job <" + idOrName + "> is not found";
  }

  private boolean passes(String option, Predicate<String> test) {
    return call.value(option).map(test::test).orElse(true);
  }
}
