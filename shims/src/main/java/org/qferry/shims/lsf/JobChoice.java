package org.qferry.shims.lsf;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobId;
import org.qferry.model.request.value.ArraySpec;
import org.qferry.model.site.Site;
import org.qferry.model.source.Key;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.text.Indexes;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.text.Options;

/** Which jobs a command means: by id, or by the filters that bjobs, bkill and their kin share. */
record JobChoice(Invocation call, Cluster cluster, Options options) {
  private static final Pattern ID = Pattern.compile("([0-9]{1,18})(?:\\[(.+)])?");

  /** The ids given. {@code 0} stands for no id in particular. */
  List<String> ids() {
    return options.operands().stream().map(String::strip).filter(id -> !id.equals("0")).toList();
  }

  /** Fails if a filter names something that the site does not have, or an id is not one. */
  void check() throws Complaint {
    Optional<String> queue =
        options.value("-q").filter(name -> cluster.site().queue(name).isEmpty());
    if (queue.isPresent()) {
      throw new Complaint(LsfCommands.FAILED, queue.get() + ": No such queue");
    }
    Optional<String> host =
        options
            .value("-m")
            .filter(name -> cluster.site().node(members(Site.HOST_GROUPS, name).get(0)).isEmpty());
    if (host.isPresent()) {
      throw new Complaint(
          LsfCommands.FAILED, host.get() + ": Bad host name, host group name or cluster name");
    }
    for (String id : ids()) {
      named(id);
    }
  }

  /** Of {@code 12}, {@code 12[3]} or {@code 12[1,5-7]}: anyone's, finished or not. */
  List<Job> named(String id) throws Complaint {
    Matcher parts = ID.matcher(id);
    Optional<ArraySpec> indexes =
        parts.matches()
            ? Optional.ofNullable(parts.group(2)).flatMap(Indexes::parse)
            : Optional.empty();
    if (!parts.matches() || (parts.group(2) != null && indexes.isEmpty())) {
      throw new Complaint(LsfCommands.FAILED, id + ": Illegal job ID.");
    }
    return cluster.jobs(JobId.of(Long.parseLong(parts.group(1)))).stream()
        .filter(
            job -> indexes.map(range -> range.contains(job.id().index().orElse(-1))).orElse(true))
        .filter(job -> cluster.maySee(call.caller(), job))
        .toList();
  }

  /** The caller's own jobs, or those of {@code -u}, that pass the other filters. */
  List<Job> filtered() {
    String user = options.value("-u").orElse(call.caller().user());
    List<String> users = members(Site.USER_GROUPS, user);
    return cluster.jobs().stream()
        .filter(
            job ->
                (user.equals("all") || users.contains(job.owner().user()))
                    && cluster.maySee(call.caller(), job)
                    && passes(job))
        .toList();
  }

  boolean passes(Job job) {
    LsfJob shown = new LsfJob(job);
    return options.value("-q").map(job.queue()::equals).orElse(true)
        && options.value("-P").map(shown.project()::equals).orElse(true)
        && options
            .value("-m")
            .map(
                name -> !Collections.disjoint(members(Site.HOST_GROUPS, name), JobFacts.hosts(job)))
            .orElse(true)
        && options
            .value("-J")
            .map(name -> matches(name, job.request().name()) || matches(name, shown.name()))
            .orElse(true);
  }

  /** What to say when the filters leave nothing. */
  Complaint nothingFound(String kindOfJob) {
    String text =
        options
            .value("-J")
            .map(name -> "Job <" + name + "> is not found")
            .orElse(
                "No "
                    + kindOfJob
                    + "job found"
                    + options.value("-q").map(queue -> " in queue <" + queue + ">").orElse("")
                    + options.value("-m").map(host -> " on host/group <" + host + ">").orElse(""));
    return new Complaint(LsfCommands.FAILED, text);
  }

  private static boolean matches(String pattern, String name) {
    return pattern.endsWith("*")
        ? name.startsWith(pattern.substring(0, pattern.length() - 1))
        : name.equals(pattern);
  }

  private List<String> members(Key<Site, Map<String, List<String>>> groups, String name) {
    return cluster
        .site()
        .get(groups)
        .map(known -> known.get(name))
        .filter(members -> !members.isEmpty())
        .orElse(List.of(name));
  }
}
