package org.qferry.shims.lsf.view;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.model.job.Job;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Teaching;
import org.qferry.shims.text.Options;

/** What {@code QFERRY_TEACH} shows for each of the commands that have plain options. */
final class SlurmEquivalents {
  private final LsfCall asked;
  private final Options options;

  private SlurmEquivalents(LsfCall asked) {
    this.asked = asked;
    this.options = asked.options();
  }

  static void teach(LsfCall asked) throws Complaint {
    if (Teaching.isOn(asked.call())) {
      new SlurmEquivalents(asked).teach();
    }
  }

  private void teach() throws Complaint {
    List<String> operands = asked.operands();
    List<String> afterFirst = operands.stream().skip(1).toList();
    switch (asked.call().command()) {
      case "bjobs" -> listJobs();
      case "bhist", "bacct" ->
          show(
              "sacct",
              list("--jobs", ids(operands)),
              "all".equals(value("-u")) ? "--allusers" : option("--user", "-u"),
              partition(),
              option("--accounts", "-P"));
      case "bkill" ->
          show(
              Stream.concat(
                      Stream.of(
                          "scancel", option("--signal", "-s"), options.has("-s") ? "--full" : ""),
                      ids(operands).isEmpty()
                          ? Stream.of(
                              owner(),
                              option("--name", "-J"),
                              partition(),
                              option("--nodelist", "-m"))
                          : ids(operands).stream())
                  .toArray(String[]::new));
      case "bstop" -> byState("hold", "suspend");
      case "bresume" -> byState("release", "resume");
      case "brequeue" -> control(options.has("-H") ? "requeuehold" : "requeue", ids(operands));
      case "bswitch" ->
          operands.stream()
              .limit(1)
              .forEach(
                  queue ->
                      control(
                          "update",
                          ids(afterFirst).stream().map(id -> "JobId=" + id).toList(),
                          "Partition=" + SlurmNames.partition(queue)));
      case "btop" -> control("top", ids(operands).stream().limit(1).toList());
      case "bbot" ->
          control(
              "update",
              ids(operands).stream().limit(1).map(id -> "JobId=" + id).toList(),
              "Nice=10000");
      case "bpeek" -> remark("Slurm writes a job's output file as the job runs: use tail -f on it");
      case "bqueues" ->
          show(
              "sinfo",
              "--summarize",
              list("--partition", operands.stream().map(SlurmNames::partition).toList()));
      case "bhosts", "lshosts" ->
          listHosts(options.has("-s") ? "--Format=nodehost,gres,gresused" : "--long");
      case "lsload" -> listHosts("--Format=nodehost,statecompact,cpusload,freemem");
      case "lsinfo", "bmgroup" -> show("sinfo", "--Format=nodelist,features,gres");
      case "busers" ->
          show(
              "sacctmgr",
              "show",
              "associations",
              list("users", operands.stream().filter(name -> !name.equals("all")).toList()));
      case "bugroup" -> show("sacctmgr", "show", "accounts", "withassoc");
      case "lsid" -> show("scontrol", "ping");
      case "badmin", "lsadmin" ->
          operands.stream().limit(1).forEach(action -> administer(action, afterFirst));
      default -> show("scontrol", "show", "config");
    }
  }

  private void listJobs() throws Complaint {
    List<String> ids = ids(asked.operands());
    if (options.hasAny("-l", "-UF") && ids.size() == 1) {
      show("scontrol", "show", "job", ids.get(0));
      return;
    }
    List<String> states =
        Stream.of("-a all", "-d CD,F,CA,TO", "-p PD", "-r R", "-s S")
            .filter(state -> options.has(state.substring(0, 2)))
            .map(state -> state.substring(3))
            .toList();
    show(
        "squeue",
        ids.isEmpty() ? owner() : list("--jobs", ids),
        list("--states", states),
        partition(),
        option("--name", "-J"),
        option("--account", "-P"),
        option("--nodelist", "-m"),
        options.has("-noheader") ? "--noheader" : "");
  }

  private void listHosts(String format) throws Complaint {
    List<String> hosts = new ArrayList<>();
    for (String name : options.has("-s") ? List.<String>of() : asked.operands()) {
      hosts.addAll(asked.view().hosts(name));
    }
    show("sinfo", "--Node", format, list("--nodes", hosts));
  }

  /** Slurm has one word for a waiting job, and another for a running one. */
  private void byState(String ifWaiting, String ifRunning) throws Complaint {
    JobChoice choice = new JobChoice(asked, asked.operands());
    List<Job> jobs = new ArrayList<>();
    for (String id : choice.idsToChange(job -> !job.isFinished())) {
      jobs.addAll(choice.named(id));
    }
    for (boolean waiting : List.of(true, false)) {
      List<String> ids =
          jobs.stream()
              .filter(job -> waiting ? job.isWaiting() : job.isRunning())
              .map(job -> Teaching.id(job.id()))
              .toList();
      if (!ids.isEmpty()) {
        show("scontrol", waiting ? ifWaiting : ifRunning, String.join(",", ids));
      }
    }
  }

  private void administer(String action, List<String> names) {
    String queueState =
        Map.of("qopen", "UP", "qact", "UP", "qclose", "DRAIN", "qinact", "DOWN").get(action);
    if (queueState != null) {
      control(
          "update",
          names.stream().map(queue -> "PartitionName=" + SlurmNames.partition(queue)).toList(),
          "State=" + queueState);
    } else if (action.equals("hclose")) {
      control(
          "update",
          names.stream().map(host -> "NodeName=" + host).toList(),
          "State=DRAIN",
          "Reason=" + options.value("-C").orElse("closed"));
    } else if (action.equals("hopen")) {
      control("update", names.stream().map(host -> "NodeName=" + host).toList(), "State=RESUME");
    } else if (action.equals("showconf")) {
      show("scontrol", "show", "config");
    } else if (action.equals("ckconfig")) {
      remark("Slurm checks its files only as it loads them");
    } else {
      show("scontrol", "reconfigure");
    }
  }

  private void control(String verb, List<String> subjects, String... rest) {
    if (subjects.isEmpty()) {
      remark("scontrol " + verb + " needs to be told what to act on, by its id or name");
    }
    subjects.forEach(
        subject ->
            Teaching.show(
                asked.call(),
                Stream.concat(Stream.of("scontrol", verb, subject), Stream.of(rest)).toList()));
  }

  /** {@code 12[3]} is {@code 12_3}, and {@code 12[1-3]} is {@code 12_[1-3]}. */
  private static List<String> ids(List<String> operands) {
    return operands.stream()
        .map(String::strip)
        .filter(id -> !id.equals("0"))
        .map(id -> id.replaceFirst("\\[([0-9]+)]$", "_$1").replace("[", "_["))
        .toList();
  }

  private String owner() {
    return value("-u").equals("all")
        ? ""
        : "--user=" + options.value("-u").orElse(asked.call().caller().user());
  }

  private String partition() {
    return Teaching.option("--partition", options.value("-q").map(SlurmNames::partition));
  }

  private String value(String option) {
    return options.value(option).orElse("");
  }

  private String option(String slurms, String ours) {
    return Teaching.option(slurms, options.value(ours));
  }

  private static String list(String name, List<String> items) {
    return items.isEmpty() ? "" : name + "=" + String.join(",", items);
  }

  private void show(String... words) {
    Teaching.show(asked.call(), words);
  }

  private void remark(String text) {
    Teaching.say(asked.call(), "# " + text);
  }
}
