package org.qferry.shims.lsf.control;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.qferry.dialects.lsf.script.LsfValues;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.job.Job;
import org.qferry.model.job.RefusedException;
import org.qferry.model.request.Labels;
import org.qferry.model.site.JobGroup;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.lsf.view.LsfErrors;
import org.qferry.shims.lsf.view.LsfJob;

/** {@code bgadd}, {@code bgmod}, {@code bgdel} and {@code bjgroup}. */
public record JobGroups(ShimCall call) {
  public int add() throws Complaint {
    String name = name();
    if (call.cluster().jobGroups().stream().anyMatch(group -> group.name().equals(name))) {
      throw failure("Job group exists already");
    }
    return define(name, Optional.of(new JobGroup(name, call.caller().user(), limit())), "added");
  }

  public int modify() throws Complaint {
    JobGroup old = existing();
    if (!call.has("-L")) {
      throw call.misuse("");
    }
    return define(
        old.name(), Optional.of(new JobGroup(old.name(), old.owner(), limit())), "modified");
  }

  public int delete() throws Complaint {
    JobGroup old = existing();
    if (call.cluster().unfinishedJobs().stream().anyMatch(job -> old.contains(job.request()))
        || call.cluster().jobGroups().stream()
            .anyMatch(other -> !other.equals(old) && old.contains(other.name()))) {
      throw failure("The job group is not empty");
    }
    return define(old.name(), Optional.empty(), "removed");
  }

  public int list() throws Complaint {
    List<Job> jobs =
        call.cluster().jobs().stream()
            .filter(job -> job.request().has(Labels.JOB_GROUP) && call.maySee(job))
            .toList();
    JobGroup within =
        new JobGroup(call.operands().isEmpty() ? "" : name(), "", OptionalInt.empty());
    List<JobGroup> groups =
        all(jobs).stream().filter(group -> within.contains(group.name())).toList();
    if (groups.isEmpty()) {
      throw Lsf.failure("bjgroups: No job groups yet in the system.");
    }
    String layout =
        "%-"
            + (5 + groups.stream().mapToInt(group -> group.name().length()).max().orElseThrow())
            + "s%-5s   %-5s   %-5s   %-5s   %-5s";
    call.printLine(
        layout + "  %-5s   %-6s",
        "GROUP",
        "NJOBS",
        "PEND",
        "RUN",
        "SUSP",
        "EXITED",
        "DONE",
        "JLIMIT");
    for (JobGroup group : groups) {
      List<String> states =
          jobs.stream()
              .filter(job -> group.contains(job.request()))
              .map(job -> new LsfJob(job).status())
              .toList();
      Stream<Object> counts =
          Stream.of(".*", "PEND|PSUSP", "RUN", "USUSP", "EXIT", "DONE")
              .map(some -> states.stream().filter(state -> state.matches(some)).count());
      call.printLine(
          layout + "   %-5s   %-7s   ",
          Stream.of(
                  Stream.of(group.name()),
                  counts,
                  Stream.of(group.limit().isPresent() ? group.limit().getAsInt() : "-"))
              .flatMap(cells -> cells)
              .toArray());
    }
    return 0;
  }

  /** With those that only a job names, and every group above one. */
  private Collection<JobGroup> all(List<Job> jobs) {
    Map<String, JobGroup> groups = new TreeMap<>();
    call.cluster().jobGroups().forEach(group -> groups.put(group.name(), group));
    List<JobGroup> named = new ArrayList<>(groups.values());
    jobs.forEach(
        job ->
            job.request()
                .get(Labels.JOB_GROUP)
                .ifPresent(
                    name ->
                        named.add(new JobGroup(name, job.owner().user(), OptionalInt.empty()))));
    for (JobGroup group : named) {
      for (String name = group.name();
          !name.isEmpty();
          name = name.substring(0, name.lastIndexOf('/'))) {
        groups.putIfAbsent(name, new JobGroup(name, group.owner(), OptionalInt.empty()));
      }
    }
    return groups.values();
  }

  private JobGroup existing() throws Complaint {
    String name = name();
    return all(call.cluster().jobs()).stream()
        .filter(group -> group.name().equals(name))
        .findFirst()
        .orElseThrow(() -> failure("Bad/empty job group name"));
  }

  private int define(String name, Optional<JobGroup> group, String done) throws Complaint {
    // A limit must not be put on the jobs of others.
    boolean holdsOthers =
        group.isPresent()
            && call.cluster().unfinishedJobs().stream()
                .anyMatch(
                    job ->
                        group.get().contains(job.request())
                            && !job.owner().user().equals(group.get().owner()));
    if (!call.isManager()
        && group
            .filter(its -> !its.owner().equals(call.caller().user()) || holdsOthers)
            .isPresent()) {
      throw failure(LsfErrors.DENIED);
    }
    try {
      call.cluster().defineJobGroup(call.caller(), name, group);
    } catch (RefusedException e) {
      throw failure(LsfErrors.words(e.refusal()));
    }
    call.println("Group " + name + " " + done + " successfully.");
    return 0;
  }

  private String name() throws Complaint {
    try {
      return LsfValues.jobGroup(call.operands().get(0));
    } catch (SyntaxException e) {
      throw failure("Bad/empty job group name");
    }
  }

  /** {@code -Ln} is no limit. */
  private OptionalInt limit() throws Complaint {
    String text = call.value("-L").orElse("n");
    if (!text.matches("n|[0-9]{1,9}")) {
      throw Lsf.failure(
          text + " is not a valid integer in the interval [0-" + Integer.MAX_VALUE + "]");
    }
    return text.equals("n") ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(text));
  }

  private Complaint failure(String words) {
    return Lsf.failure(call.command() + ": " + words + ".");
  }
}
