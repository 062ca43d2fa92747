package org.qferry.dialects.lsf.site;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.qferry.dialects.lsf.script.LsfValues;
import org.qferry.dialects.site.ledger.Ledger;
import org.qferry.dialects.site.ledger.SiteCode;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.site.reading.BadValue;
import org.qferry.dialects.site.reading.Rules;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.dialects.site.reading.SettingsDraft;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.model.Dialect;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.quantity.Count;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Resources;
import org.qferry.model.request.Timing;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.Written;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.source.Key;

/** The queues of lsb.queues. */
final class LsfQueues {

  private static final Pattern MOMENT =
      Pattern.compile("(?:([0-7]):(?=.*:))?([01]?[0-9]|2[0-4])(?::([0-5]?[0-9]))?");

  private final SiteDraft draft;
  private final QueuePreemption preemption;
  private final Rules<SettingsDraft<Queue>> rules;

  LsfQueues(SiteDraft draft, Groups hostGroups, Groups userGroups) {
    this.draft = draft;
    this.preemption = new QueuePreemption(draft);
    QueueMembers members = new QueueMembers(draft, hostGroups, userGroups);
    Memory unit = draft.site().get(Site.BARE_SIZE_UNIT).orElse(Memory.ofKilobytes(1));
    Rules.Reader<Memory> size = text -> LsfValues.size(text, unit);
    this.rules =
        new Rules<SettingsDraft<Queue>>("a queue in lsb.queues")
            .on("QUEUE_NAME", (queue, s) -> queue.ledger().follows(s.place(), queue.origin()))
            .on("DESCRIPTION", Rules.set(Queue.DESCRIPTION, text -> text))
            .on("PRIORITY", Rules.set(Queue.TIER, SettingValues::count))
            .on("NICE", LsfQueues::nice)
            .on("HOSTS", members::hosts)
            .on("USERS", members::users)
            .on("RUNLIMIT", limit(Optional.of(Bounds.WALLTIME), Limits.WALLTIME, LsfValues::time))
            .on("CPULIMIT", limit(Optional.of(Bounds.CPU_TIME), Limits.CPU_TIME, LsfValues::time))
            .on("MEMLIMIT", limit(Optional.of(Bounds.RESIDENT_SIZE), Limits.RESIDENT_SIZE, size))
            .on("SWAPLIMIT", limit(Optional.of(Bounds.VIRTUAL_MEMORY), Limits.VIRTUAL_MEMORY, size))
            .on("FILELIMIT", limit(Optional.of(Bounds.FILE_SIZE), Limits.FILE_SIZE, size))
            .on("DATALIMIT", limit(Optional.empty(), Limits.DATA_SIZE, size))
            .on("STACKLIMIT", limit(Optional.empty(), Limits.STACK_SIZE, size))
            .on("CORELIMIT", limit(Optional.empty(), Limits.CORE_FILE_SIZE, size))
            .on("PROCESSLIMIT", limit(Optional.empty(), Limits.PROCESSES, SettingValues::count))
            .on("PROCLIMIT TASKLIMIT", LsfQueues::slots)
            .on("QJOB_LIMIT", quota())
            .on("UJOB_LIMIT", quota(Scope.Dimension.USER))
            .on("HJOB_LIMIT", Rules.set(Queue.MAX_CPUS_PER_NODE, SettingValues::count))
            .on(
                "EXCLUSIVE",
                Rules.set(
                    Queue.EXCLUSIVE_ALLOWED,
                    text ->
                        SettingValues.upper(text).startsWith("CU") || SettingValues.truth(text)))
            .on("INTERACTIVE", LsfQueues::interactive)
            .on(
                "RERUNNABLE",
                (queue, s) ->
                    setDefault(queue, Timing.RERUNNABLE, SettingValues.truth(s.value()), s))
            .on("PRE_EXEC", Rules.set(Queue.BEFORE_COMMAND, text -> text))
            .on("POST_EXEC", Rules.set(Queue.AFTER_COMMAND, text -> text))
            .on("REQUEUE_EXIT_VALUES", Rules.set(Queue.REQUEUE_EXIT_CODES, LsfQueues::exitCodes))
            .on(
                "FAIRSHARE",
                (queue, s) ->
                    LsfLimits.shares(
                        Scope.of(Scope.Dimension.QUEUE, queue.name()), s, userGroups, draft))
            .on("RES_REQ", new QueueRequirement(draft))
            .rule(LsfHosts.LOAD_INDEXES + " STOP_COND RESUME_COND", LsfHosts.LOAD)
            .on("RUN_WINDOW DISPATCH_WINDOW", LsfQueues::windows)
            .notApplicable(
                "a setting of LSF's daemons",
                "NEW_JOB_SCHED_DELAY JOB_ACCEPT_INTERVAL CHUNK_JOB_SIZE DEFAULT_HOST_SPEC IGNORE_DEADLINE")
            .notApplicable(
                "Slurm plans a start for every waiting job, and backfills around it",
                "SLOT_RESERVE BACKFILL RESOURCE_RESERVE")
            .dropped(
                "PJOB_LIMIT",
                "Slurm gives a CPU to one job at a time",
                "If jobs are to share CPUs, set OverSubscribe on the partition.")
            .on("PREEMPTION", preemption::read)
            .dropped(
                "CHKPNT MIG",
                "Slurm neither checkpoints nor moves jobs",
                "Have jobs checkpoint themselves, with DMTCP for one.")
            .dropped(
                "ADMINISTRATORS",
                "Slurm has no administrators for one partition",
                "Make them coordinators of an account, or operators.")
            .dropped(
                "RC_*",
                "nodes that are rented on demand are not converted",
                "See Slurm's power saving, with State=CLOUD nodes.")
            .dropped(
                "JOB_STARTER JOB_CONTROLS TERMINATE_WHEN PRE_POST_EXEC_USER HOST_PRE_EXEC HOST_POST_EXEC",
                "it is not converted",
                "Use Slurm's Prolog, TaskProlog and Epilog.")
            .dropped(
                "OWNERSHIP ROUND_ROBIN_POLICY FAIRSHARE_QUEUES DISPATCH_ORDER APS_PRIORITY SLOT_POOL SLOT_SHARE THREADLIMIT HOSTLIMIT_PER_JOB SNDJOBS_TO RCVJOBS_FROM MAX_JOB_* JOB_IDLE JOB_OVERRUN JOB_UNDERRUN RESRSV_LIMIT",
                "it is not converted",
                "See slurm.conf(5) and sacctmgr(1) for the nearest setting.");
  }

  void read(ConfigSection section) {
    Ledger ledger = draft.ledger();
    List<Written> settings = section.keys("QUEUE_NAME", ledger);
    Optional<Written> name =
        settings.stream()
            .filter(s -> s.name().equalsIgnoreCase("QUEUE_NAME") && !s.value().isEmpty())
            .findFirst();
    if (name.isEmpty() || draft.findQueue(name.get().value()).isPresent()) {
      Diagnostic mistake =
          name.map(
                  s ->
                      SiteCode.DEFINED_TWICE.error(
                          s.place(), "queue " + s.value() + " is already defined"))
              .orElseGet(
                  () ->
                      SiteCode.SITE_SYNTAX.error(
                          section.begin().span(), "this queue has no QUEUE_NAME"));
      ledger.reject(mistake);
      settings.forEach(setting -> ledger.follows(setting.place(), mistake.place()));
      return;
    }
    SettingsDraft<Queue> queue = draft.queue(name.get().value(), name.get().place());
    // RES_REQ narrows HOSTS, wherever it stands.
    settings.stream()
        .sorted(Comparator.comparing(setting -> setting.name().equalsIgnoreCase("RES_REQ")))
        .forEach(setting -> rules.apply(queue, setting, ledger));
    queue.offer(Queue.TIER, 1, LsfSite.DEFAULT);
  }

  /** Once every queue has been read. */
  void finish() {
    preemption.finish();
  }

  /** {@code 20:00-8:30 5:18:00-1:8:00}: hours, with minutes, or with a day of the week too. */
  private static void windows(SettingsDraft<Queue> queue, Written setting) throws BadValue {
    List<Queue.Window> windows = new ArrayList<>();
    for (String window : SettingValues.listed(setting.value())) {
      String[] ends = window.split("-", -1);
      if (ends.length != 2 || ends[0].split(":").length == 3 != (ends[1].split(":").length == 3)) {
        throw new BadValue("expected [day:]hour[:minute]-[day:]hour[:minute]");
      }
      windows.add(
          new Queue.Window(moment(ends[0]), moment(ends[1]), ends[0].split(":").length == 3));
    }
    if (windows.isEmpty()) {
      queue.asSlurmDoes(setting.place());
    } else if (queue.has(Queue.WINDOWS)) {
      queue
          .ledger()
          .rule(
              setting.place(),
              Verdict.dropped(
                  "only the first of RUN_WINDOW and DISPATCH_WINDOW is converted",
                  "Write the times that both have, and convert again."));
    } else {
      queue.set(Queue.WINDOWS, List.copyOf(windows), setting.place());
    }
  }

  private static Duration moment(String text) throws BadValue {
    Matcher parts = MOMENT.matcher(text);
    if (!parts.matches()) {
      throw new BadValue("expected [day:]hour[:minute], not " + text);
    }
    ToIntFunction<Integer> field =
        group -> parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group));
    return Duration.ofDays(field.applyAsInt(1))
        .plusHours(field.applyAsInt(2))
        .plusMinutes(field.applyAsInt(3));
  }

  private static void nice(SettingsDraft<Queue> queue, Written setting) throws BadValue {
    int nice = SettingValues.integer(setting.value());
    if (nice == 0) {
      queue.unset(Queue.PROCESS_NICE, setting.place());
    } else {
      queue.set(Queue.PROCESS_NICE, nice, setting.place());
    }
  }

  /** One value is both the default and the most; two are the default and then the most. */
  private static <T> Rules.Action<SettingsDraft<Queue>> limit(
      Optional<Key<Bounds, T>> bound, Key<JobRequest, T> key, Rules.Reader<T> reader) {
    return (queue, setting) -> {
      List<String> values = SettingValues.names(setting.value());
      if (values.isEmpty() || values.size() > 2) {
        throw new BadValue("expected a limit, or a default and a limit");
      }
      T most = reader.read(values.get(values.size() - 1));
      setDefault(queue, key, reader.read(values.get(0)), setting);
      bound.ifPresent(measure -> queue.set(Queue.MAXIMUM, measure, most, setting.place()));
    };
  }

  /** {@code [least [default]] most} */
  private static void slots(SettingsDraft<Queue> queue, Written setting) throws BadValue {
    List<String> values = SettingValues.names(setting.value());
    if (values.isEmpty() || values.size() > 3) {
      throw new BadValue("expected [least [default]] most");
    }
    int least = values.size() > 1 ? SettingValues.count(values.get(0)) : 1;
    int usual = values.size() > 2 ? SettingValues.count(values.get(1)) : least;
    queue.set(
        Queue.MAXIMUM,
        Bounds.CPUS,
        SettingValues.count(values.get(values.size() - 1)),
        setting.place());
    if (least > 1) {
      queue.set(Queue.MINIMUM, Bounds.CPUS, least, setting.place());
    }
    if (usual > 1) {
      setDefault(
          queue,
          Resources.CHUNKS,
          List.of(Chunk.ONE_TASK.with(Chunk.TASKS, Count.exactly(usual), setting.place())),
          setting);
    }
  }

  private Rules.Action<SettingsDraft<Queue>> quota(Scope.Dimension... each) {
    return (queue, setting) -> {
      Scope scope = Scope.of(Scope.Dimension.QUEUE, queue.name());
      for (Scope.Dimension dimension : each) {
        scope = scope.and(dimension, Scope.EACH);
      }
      draft
          .policy()
          .quotas()
          .add(
              new Quota(
                  scope,
                  Quota.Measure.CPUS,
                  SettingValues.count(setting.value()),
                  setting.place()));
    };
  }

  private static void interactive(SettingsDraft<Queue> queue, Written setting) throws BadValue {
    if (setting.value().equalsIgnoreCase("ONLY")) {
      queue.set(Queue.INTERACTIVE_ONLY, true, setting.place());
    } else {
      queue.setSwitch(Queue.BATCH_ONLY, !SettingValues.truth(setting.value()), setting.place());
    }
  }

  /** {@code 99 EXCLUDE(100)}, or {@code all ~1 ~2}. */
  private static List<Integer> exitCodes(String text) throws BadValue {
    Set<Integer> codes = new TreeSet<>();
    for (String word : SettingValues.names(text.replaceAll("(?i)EXCLUDE|[()]", " "))) {
      if (word.equals("all")) {
        IntStream.rangeClosed(1, 255).forEach(codes::add);
      } else if (word.startsWith("~")) {
        codes.remove(SettingValues.count(word.substring(1)));
      } else {
        codes.add(SettingValues.count(word));
      }
    }
    return List.copyOf(codes);
  }

  static <T> void setDefault(
      SettingsDraft<Queue> queue, Key<JobRequest, T> key, T value, Written setting) {
    queue.addDefault(
        Queue.JOB_DEFAULTS,
        JobRequest.of(Dialect.LSF, key, value, setting.place()),
        setting.place());
  }
}
