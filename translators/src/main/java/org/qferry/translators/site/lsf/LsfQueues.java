package org.qferry.translators.site.lsf;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.Dialect;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.quantity.Count;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Resources;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.Selection;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.Written;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Span;
import org.qferry.translators.script.lsf.LsfValues;
import org.qferry.translators.site.ledger.Ledger;
import org.qferry.translators.site.ledger.SiteCode;
import org.qferry.translators.site.ledger.Verdict;
import org.qferry.translators.site.reading.BadValue;
import org.qferry.translators.site.reading.Draft;
import org.qferry.translators.site.reading.Rules;
import org.qferry.translators.site.reading.SiteDraft;
import org.qferry.translators.site.reading.Values;

/** The queues of lsb.queues. */
final class LsfQueues {
  private static final Pattern PREFERENCE = Pattern.compile("(.+?)(?:\\+([0-9]{0,9}))?!?");

  private final SiteDraft draft;
  private final Groups hostGroups;
  private final Groups userGroups;
  private final Rules<Draft<Queue>> rules;

  LsfQueues(SiteDraft draft, Groups hostGroups, Groups userGroups) {
    this.draft = draft;
    this.hostGroups = hostGroups;
    this.userGroups = userGroups;
    Memory unit = draft.site().get(Site.BARE_SIZE_UNIT).orElse(Memory.ofKilobytes(1));
    Rules.Reader<Memory> size = text -> LsfValues.size(text, unit);
    this.rules =
        new Rules<Draft<Queue>>("a queue in lsb.queues")
            .on("QUEUE_NAME", (queue, s) -> queue.ledger().follows(s.place(), queue.origin()))
            .on("DESCRIPTION", Rules.set(Queue.DESCRIPTION, text -> text))
            .on("PRIORITY", Rules.set(Queue.TIER, Values::count))
            .on("NICE", LsfQueues::nice)
            .on("HOSTS", this::hosts)
            .on("USERS", this::users)
            .on("RUNLIMIT", limit(Optional.of(Bounds.WALLTIME), Limits.WALLTIME, LsfValues::time))
            .on("CPULIMIT", limit(Optional.of(Bounds.CPU_TIME), Limits.CPU_TIME, LsfValues::time))
            .on("MEMLIMIT", limit(Optional.of(Bounds.RESIDENT_SIZE), Limits.RESIDENT_SIZE, size))
            .on("SWAPLIMIT", limit(Optional.of(Bounds.VIRTUAL_MEMORY), Limits.VIRTUAL_MEMORY, size))
            .on("FILELIMIT", limit(Optional.of(Bounds.FILE_SIZE), Limits.FILE_SIZE, size))
            .on("DATALIMIT", limit(Optional.empty(), Limits.DATA_SIZE, size))
            .on("STACKLIMIT", limit(Optional.empty(), Limits.STACK_SIZE, size))
            .on("CORELIMIT", limit(Optional.empty(), Limits.CORE_FILE_SIZE, size))
            .on("PROCESSLIMIT", limit(Optional.empty(), Limits.PROCESSES, Values::count))
            .on("PROCLIMIT TASKLIMIT", LsfQueues::slots)
            .on("QJOB_LIMIT", quota())
            .on("UJOB_LIMIT", quota(Scope.Dimension.USER))
            .on("HJOB_LIMIT", Rules.set(Queue.MAX_CPUS_PER_NODE, Values::count))
            .on(
                "EXCLUSIVE",
                Rules.set(
                    Queue.EXCLUSIVE_ALLOWED,
                    text -> Values.upper(text).startsWith("CU") || Values.truth(text)))
            .on("INTERACTIVE", LsfQueues::interactive)
            .on(
                "RERUNNABLE",
                (queue, s) -> setDefault(queue, Timing.RERUNNABLE, Values.truth(s.value()), s))
            .on("PRE_EXEC", Rules.set(Queue.BEFORE_COMMAND, text -> text))
            .on("POST_EXEC", Rules.set(Queue.AFTER_COMMAND, text -> text))
            .on("REQUEUE_EXIT_VALUES", Rules.set(Queue.REQUEUE_EXIT_CODES, LsfQueues::exitCodes))
            .on(
                "FAIRSHARE",
                (queue, s) ->
                    LsfLimits.shares(
                        Scope.of(Scope.Dimension.QUEUE, queue.name()), s, userGroups, draft))
            .on("RES_REQ", this::requirement)
            .rule(LsfHosts.LOAD_INDEXES + " STOP_COND RESUME_COND", LsfHosts.LOAD)
            .rule("RUN_WINDOW DISPATCH_WINDOW", LsfHosts.WINDOW)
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
            .dropped(
                "PREEMPTION",
                "preemption is not converted",
                "Set PreemptType=preempt/partition_prio, and PreemptMode on the lower partitions.")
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

  void read(Section section) {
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
    Draft<Queue> queue = draft.queue(name.get().value(), name.get().place());
    // RES_REQ narrows HOSTS, wherever it stands.
    settings.stream()
        .sorted(Comparator.comparing(setting -> setting.name().equalsIgnoreCase("RES_REQ")))
        .forEach(setting -> rules.apply(queue, setting, ledger));
    queue.offer(Queue.TIER, 1, LsfSite.DEFAULT);
  }

  private static void nice(Draft<Queue> queue, Written setting) throws BadValue {
    int nice = Values.integer(setting.value());
    if (nice == 0) {
      queue.unset(Queue.PROCESS_NICE, setting.place());
    } else {
      queue.set(Queue.PROCESS_NICE, nice, setting.place());
    }
  }

  /** {@code fast+2 rack1+1 others ~n03}: the preferred come first. */
  private void hosts(Draft<Queue> queue, Written setting) throws SyntaxException {
    Map<Integer, List<String>> byLevel = new TreeMap<>(Comparator.reverseOrder());
    for (String word : Values.names(setting.value().replaceAll("[()]", " "))) {
      Matcher host = PREFERENCE.matcher(word);
      if (host.matches()) {
        int level =
            host.group(2) == null
                ? 0
                : host.group(2).isEmpty() ? 1 : Integer.parseInt(host.group(2));
        byLevel.computeIfAbsent(level, unused -> new ArrayList<>()).add(host.group(1));
      }
    }
    List<String> words = byLevel.values().stream().flatMap(List::stream).toList();
    if (words.equals(List.of("all"))) {
      queue.unset(Queue.NODES, setting.place());
      return;
    }
    draft.setNodes(
        queue, Queue.NODES, hostGroups.resolve(words, setting.place()).names(), setting.place());
    if (byLevel.size() > 1) {
      queue
          .ledger()
          .rule(
              setting.place(),
              Verdict.approximated("a partition has no preferred nodes")
                  .withRemedy("Give them a lower Weight."));
    }
  }

  private void users(Draft<Queue> queue, Written setting) throws SyntaxException {
    Groups.Members users =
        userGroups.resolve(Values.names(setting.value().replaceAll("[()]", " ")), setting.place());
    if (!users.excluded().isEmpty()) {
      queue.set(Queue.DENIED_USERS, users.excluded(), setting.place());
    }
    if (users.everyone()) {
      queue.asSlurmDoes(setting.place());
      return;
    }
    List<String> unixGroups =
        users.names().stream()
            .filter(name -> name.endsWith("/"))
            .map(name -> name.replace("/", ""))
            .toList();
    queue.set(
        Queue.USERS,
        users.names().stream().filter(name -> !name.endsWith("/")).toList(),
        setting.place());
    if (!unixGroups.isEmpty()) {
      queue.set(Queue.GROUPS, unixGroups, setting.place());
      queue.set(Queue.USERS_OR_GROUPS, true, setting.place());
    }
  }

  /** One value is both the default and the most; two are the default and then the most. */
  private static <T> Rules.Action<Draft<Queue>> limit(
      Optional<Key<Bounds, T>> bound, Key<JobRequest, T> key, Rules.Reader<T> reader) {
    return (queue, setting) -> {
      List<String> values = Values.names(setting.value());
      if (values.isEmpty() || values.size() > 2) {
        throw new BadValue("expected a limit, or a default and a limit");
      }
      T most = reader.read(values.get(values.size() - 1));
      setDefault(queue, key, reader.read(values.get(0)), setting);
      bound.ifPresent(measure -> queue.set(Queue.MAXIMUM, measure, most, setting.place()));
    };
  }

  /** {@code [least [default]] most} */
  private static void slots(Draft<Queue> queue, Written setting) throws BadValue {
    List<String> values = Values.names(setting.value());
    if (values.isEmpty() || values.size() > 3) {
      throw new BadValue("expected [least [default]] most");
    }
    int least = values.size() > 1 ? Values.count(values.get(0)) : 1;
    int usual = values.size() > 2 ? Values.count(values.get(1)) : least;
    queue.set(
        Queue.MAXIMUM, Bounds.CPUS, Values.count(values.get(values.size() - 1)), setting.place());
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

  private Rules.Action<Draft<Queue>> quota(Scope.Dimension... each) {
    return (queue, setting) -> {
      Scope scope = Scope.of(Scope.Dimension.QUEUE, queue.name());
      for (Scope.Dimension dimension : each) {
        scope = scope.and(dimension, Scope.EACH);
      }
      draft
          .policy()
          .add(
              new Quota(scope, Quota.Measure.CPUS, Values.count(setting.value()), setting.place()));
    };
  }

  private static void interactive(Draft<Queue> queue, Written setting) throws BadValue {
    if (setting.value().equalsIgnoreCase("ONLY")) {
      queue.set(Queue.INTERACTIVE_ONLY, true, setting.place());
    } else {
      queue.setSwitch(Queue.BATCH_ONLY, !Values.truth(setting.value()), setting.place());
    }
  }

  /** {@code 99 EXCLUDE(100)}, or {@code all ~1 ~2}. */
  private static List<Integer> exitCodes(String text) throws BadValue {
    Set<Integer> codes = new TreeSet<>();
    for (String word : Values.names(text.replaceAll("(?i)EXCLUDE|[()]", " "))) {
      if (word.equals("all")) {
        IntStream.rangeClosed(1, 255).forEach(codes::add);
      } else if (word.startsWith("~")) {
        codes.remove(Values.count(word.substring(1)));
      } else {
        codes.add(Values.count(word));
      }
    }
    return List.copyOf(codes);
  }

  /**
   * Its select holds beside a job's own, so it narrows the queue's hosts; the rest are defaults.
   */
  private void requirement(Draft<Queue> queue, Written setting) throws SyntaxException {
    Span from = setting.place();
    JobRequest request =
        LsfValues.requirement(setting.value(), draft.site().get(Site.BARE_SIZE_UNIT), from);
    Optional<Selection> selection = request.get(Hosts.SELECTION);
    if (selection.isPresent()
        && !draft.nodes().isEmpty()
        && FixedSelection.isFixed(selection.get())) {
      draft.confine(queue, node -> FixedSelection.holds(selection.get(), node), from);
      request = request.without(Hosts.SELECTION);
    }
    request.get(Resources.CHUNKS).ifPresent(chunks -> span(queue, chunks.get(0), from));
    for (Key<JobRequest, ?> key : request.without(Resources.CHUNKS).settings().keys()) {
      if (!(request.origin(key).orElseThrow() instanceof Origin.Default)) {
        copyDefault(queue, request, key, setting);
      }
    }
    queue
        .ledger()
        .ruleIfUnused(from, Verdict.notApplicable("it asks for nothing that Slurm counts"));
  }

  /** A default size would give way to any -n, and a queue's span does not. */
  private static void span(Draft<Queue> queue, Chunk chunk, Span from) {
    if (chunk.get(Chunk.NODES).equals(Optional.of(Count.exactly(1)))) {
      queue.set(Queue.MAXIMUM, Bounds.NODES, 1, from);
      queue
          .ledger()
          .rule(
              from,
              Verdict.approximated(
                  "every job is kept to one node, even one with a span of its own"));
    } else if (chunk.has(Chunk.TASKS_PER_NODE) || chunk.has(Chunk.CPUS_PER_TASK)) {
      queue
          .ledger()
          .rule(
              from,
              Verdict.approximated("its ptile or affinity is left out")
                  .withRemedy("Have jobs give --ntasks-per-node or --cpus-per-task."));
    }
  }

  private static <T> void copyDefault(
      Draft<Queue> queue, JobRequest request, Key<JobRequest, T> key, Written setting) {
    setDefault(queue, key, request.get(key).orElseThrow(), setting);
  }

  private static <T> void setDefault(
      Draft<Queue> queue, Key<JobRequest, T> key, T value, Written setting) {
    queue.addDefault(
        Queue.JOB_DEFAULTS,
        JobRequest.of(Dialect.LSF, key, value, setting.place()),
        setting.place());
  }
}
