package org.qferry.dialects.slurm.script;

import static org.qferry.dialects.script.options.OptionTable.READ_ELSEWHERE;
import static org.qferry.dialects.script.options.OptionTable.failingAs;
import static org.qferry.dialects.script.options.OptionTable.sets;
import static org.qferry.dialects.script.options.OptionTable.setsTime;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.qferry.dialects.script.GivenOption;
import org.qferry.dialects.script.ScriptCode;
import org.qferry.dialects.script.options.Getopt;
import org.qferry.dialects.script.options.Option.Action;
import org.qferry.dialects.script.options.Option.Arity;
import org.qferry.dialects.script.options.Option.Parser;
import org.qferry.dialects.script.options.Option.Repeat;
import org.qferry.dialects.script.options.OptionTable;
import org.qferry.dialects.script.options.OptionValues;
import org.qferry.dialects.script.options.RequestDraft;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.array.ArrayRanges;
import org.qferry.grammars.constraint.Constraints;
import org.qferry.grammars.hostlist.HostLists;
import org.qferry.model.Dialect;
import org.qferry.model.quantity.Count;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Labels.MailEvent;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Layout;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Resources;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.ArraySpec;
import org.qferry.model.request.value.Export;
import org.qferry.model.request.value.MemoryRequest;
import org.qferry.model.request.value.Per;
import org.qferry.model.request.value.WarningSignal;
import org.qferry.model.source.Key;

/** The options of sbatch, from 22.05 to 26.05. */
public final class SbatchOptions {
  private static final Map<String, Layout.Hint> HINTS =
      Map.of(
          "compute_bound", Layout.Hint.COMPUTE_BOUND,
          "memory_bound", Layout.Hint.MEMORY_BOUND,
          "multithread", Layout.Hint.MULTITHREAD,
          "nomultithread", Layout.Hint.NO_MULTITHREAD);
  private static final Map<String, List<MailEvent>> MAIL_TYPES =
      Map.of(
          "none", List.of(),
          "begin", List.of(MailEvent.BEGIN),
          "end", List.of(MailEvent.END),
          "fail", List.of(MailEvent.ABORT),
          "requeue", List.of(MailEvent.REQUEUE),
          "time_limit", List.of(MailEvent.TIME_LIMIT),
          "all", List.of(MailEvent.BEGIN, MailEvent.END, MailEvent.ABORT, MailEvent.REQUEUE));
  private static final Set<String> OTHER_MAIL_TYPES =
      Set.of(
          "time_limit_50",
          "time_limit_80",
          "time_limit_90",
          "array_tasks",
          "stage_out",
          "invalid_depend");
  private static final int MOST_NICE = 2147483645;

  public static final OptionTable TABLE =
      new OptionTable(Getopt.Style.LEADING)
          .value("--job-name|-J", Labels.NAME, text -> text)
          .value("--partition|-p", Labels.QUEUES, OptionValues::list)
          .value("--account|-A", Labels.ACCOUNT, text -> text)
          .value("--qos|-q", SbatchOptions::qos)
          .value("--reservation", Labels.RESERVATION, text -> text)
          .value("--comment", Labels.COMMENT, text -> text)
          .value("--mail-user", Labels.MAIL_TO, OptionValues::list)
          .add("--mail-type", Arity.ONE, Repeat.MERGED, SbatchOptions::mailType)
          // Size and shape
          .value("--nodes|-N", SbatchShape::nodes)
          .value(
              "--ntasks|-n", sizes(Chunk.TASKS, text -> Count.exactly(OptionValues.positive(text))))
          .value(
              "--ntasks-per-node|--tasks-per-node",
              sizes(Chunk.TASKS_PER_NODE, OptionValues::positive))
          .value("--cpus-per-task|-c", sizes(Chunk.CPUS_PER_TASK, OptionValues::positive))
          .value("--ntasks-per-core", Layout.TASKS_PER_CORE, OptionValues::positive)
          .value("--ntasks-per-socket", Layout.TASKS_PER_SOCKET, OptionValues::positive)
          .value("--ntasks-per-gpu", Layout.TASKS_PER_GPU, OptionValues::positive)
          .value("--sockets-per-node", Layout.SOCKETS_PER_NODE, OptionValues::positive)
          .value("--cores-per-socket", Layout.CORES_PER_SOCKET, OptionValues::positive)
          .value("--threads-per-core", Layout.THREADS_PER_CORE, OptionValues::positive)
          .value("--extra-node-info|-B", SbatchShape::topology)
          .value("--mincpus", Layout.MIN_CPUS_PER_NODE, OptionValues::positive)
          .value("--hint", Layout.HINT, text -> OptionValues.oneOf(HINTS, text))
          .value("--distribution|-m", SbatchShape::distribution)
          .flag("--overcommit|-O", Layout.OVERCOMMIT, true)
          .flag("--contiguous", Layout.CONTIGUOUS, true)
          .flag("--spread-job", Layout.SPREAD, true)
          .flag("--use-min-nodes", Layout.FEWEST_NODES, true)
          // Resources
          .value("--mem", Resources.MEMORY, memory(MemoryRequest.PerNode::new))
          .value("--mem-per-cpu", Resources.MEMORY, memory(MemoryRequest.PerCpu::new))
          .value(
              "--mem-per-gpu",
              Resources.MEMORY,
              text -> new MemoryRequest.PerGpu(SlurmValues.size(text)))
          .value("--tmp", Resources.TEMPORARY_DISK, SlurmValues::size)
          .value("--gres", SbatchResources::generic)
          .value("--gpus|-G", SbatchResources.gpus(Per.JOB))
          .value("--gpus-per-node", SbatchResources.gpus(Per.NODE))
          .value("--gpus-per-socket", SbatchResources.gpus(Per.SOCKET))
          .value("--gpus-per-task", SbatchResources.gpus(Per.TASK))
          .value("--cpus-per-gpu", Resources.CPUS_PER_GPU, OptionValues::positive)
          .value("--gres-flags", SbatchResources::flags)
          .value("--tres-per-task", SbatchResources::perTask)
          .refused(Arity.ONE, "--resources", needsSlurm("hierarchical resources"))
          .refused(Arity.OPTIONAL, "--resv-ports", needsSlurm("reserved ports"))
          .refused(Arity.NONE, "--external", needsSlurm("a place outside the cluster"))
          .value("--licenses|-L", SbatchResources::licences)
          .add("--exclusive", Arity.OPTIONAL, Repeat.LAST, SbatchOptions::exclusive)
          .flag("--oversubscribe|-s", Resources.SHARING, Resources.Sharing.OVERSUBSCRIBE)
          .value("--nodelist|-w", Hosts.REQUIRED, SbatchOptions::hosts)
          .value("--exclude|-x", Hosts.EXCLUDED, SbatchOptions::hosts)
          .value("--constraint|-C", unlessEmpty(sets(Hosts.SELECTION, Constraints::parse)))
          // Time
          .value("--time|-t", limits(Limits.WALLTIME))
          .value("--time-min", limits(Limits.LEAST_WALLTIME))
          .value("--begin|-b", setsTime(Timing.BEGIN, SlurmValues::moment))
          .value("--deadline", setsTime(Timing.DEADLINE, SlurmValues::moment))
          .value("--signal", Limits.WARNING_SIGNAL, SbatchOptions::warningSignal)
          .flag("--hold|-H", Timing.HELD, true)
          .value(
              "--array|-a",
              failingAs(ScriptCode.BAD_ARRAY, sets(Timing.ARRAY, SbatchOptions::array)))
          .value(
              "--dependency|-d",
              failingAs(
                  ScriptCode.BAD_DEPENDENCY,
                  unlessEmpty(sets(Timing.DEPENDENCY, SlurmDependencies::parse))))
          .value(
              "--kill-on-invalid-dep",
              Timing.CANCEL_IF_UNMEETABLE,
              text -> OptionValues.oneOf(Map.of("yes", true, "no", false), text))
          .add("--nice", Arity.OPTIONAL, Repeat.LAST, sets(Timing.NICE, SbatchOptions::nice))
          .add("--requeue", Arity.OPTIONAL, Repeat.LAST, SbatchOptions::requeue)
          .flag("--no-requeue", Timing.RERUNNABLE, false)
          // The job's world
          .value(
              "--chdir|-D|--workdir --output|-o --error|-e --input|-i --open-mode --wrap",
              READ_ELSEWHERE)
          .value("--export", (job, given) -> job.set(Launch.EXPORT, export(given), given))
          .flag("--wait|-W", Launch.WAIT, true)
          .add(
              "--get-user-env",
              Arity.OPTIONAL,
              Repeat.LAST,
              sets(Launch.LOGIN_SHELL, text -> "/bin/bash"))
          // For the command itself
          .add("--verbose|-v", Arity.NONE, Repeat.MERGED, READ_ELSEWHERE)
          .flag(
              "--parsable --quiet|-Q --test-only --ignore-pbs --help|-h --usage --version|-V",
              READ_ELSEWHERE)
          .notActedOn(
              Dialect.SLURM,
              Arity.ONE,
              "--acctg-freq --batch --bb --bbf --cluster-constraint --clusters|-M|--cluster --container"
                  + " --container-id --container-type --core-spec|-S --cpu-freq --delay-boot --export-file --extra --gid"
                  + " --gpu-bind --gpu-freq --mcs-label --mem-bind --mem-update --network --nodefile|-F --power --prefer"
                  + " --priority --profile --segment --switches --thread-spec --tres-bind"
                  + " --uid --wait-all-nodes --wckey")
          .notActedOn(Dialect.SLURM, Arity.OPTIONAL, "--no-kill|-k --oom-kill-step --propagate")
          .notActedOn(
              Dialect.SLURM,
              Arity.NONE,
              "--consolidate-segments --reboot --spread-segments --stepmgr")
          .later(
              "--consolidate-segments --container-id --container-type --external --extra --mem-update"
                  + " --oom-kill-step --resources --resv-ports --segment --spread-segments --stepmgr"
                  + " --tres-bind --tres-per-task");

  private SbatchOptions() {}

  private static <T> Action sizes(Key<Chunk, T> key, Parser<T> parser) {
    return (job, given) -> job.size(key, parser.parse(given.text()), given.origin());
  }

  /** Zero asks for all of each node's. */
  private static Parser<MemoryRequest> memory(Function<Memory, MemoryRequest> basis) {
    return text -> {
      Memory size = SlurmValues.size(text);
      return size.equals(Memory.ZERO) ? new MemoryRequest.WholeNode() : basis.apply(size);
    };
  }

  /** {@code [R][B]:SIGNAL[@SECONDS]}. R is about reservations, and says nothing of the signal. */
  private static WarningSignal warningSignal(String text) throws SyntaxException {
    String signal = text.replaceFirst("^[RB]{1,2}:", "");
    boolean toScript = text.substring(0, text.length() - signal.length()).contains("B");
    return OptionValues.warningSignal(
        signal, toScript ? WarningSignal.Recipients.SCRIPT : WarningSignal.Recipients.STEPS);
  }

  private static int nice(String text) throws SyntaxException {
    return text.isEmpty() ? 100 : OptionValues.between(-MOST_NICE, MOST_NICE, text);
  }

  private static Action limits(Key<JobRequest, Duration> key) {
    return (job, given) ->
        SlurmValues.time(given.text()).ifPresent(time -> job.set(key, time, given));
  }

  /** An empty value is how a command line takes back a directive. */
  private static Action unlessEmpty(Action action) {
    return (job, given) -> {
      if (!given.text().isEmpty()) {
        action.apply(job, given);
      }
    };
  }

  private static ArraySpec array(String text) throws SyntaxException {
    return ArrayRanges.parse(text.replaceFirst("^\\[(.*)]", "$1"));
  }

  private static List<String> hosts(String text) throws SyntaxException {
    return HostLists.expand(text).stream().distinct().toList();
  }

  private static Action needsSlurm(String what) {
    return (job, given) -> SbatchReleases.needsSlurm(job, given, what);
  }

  private static void qos(RequestDraft job, GivenOption given) {
    List<String> names = List.of(given.text().split(",", -1));
    job.set(Labels.QOS, names.get(0), given);
    if (names.size() > 1) {
      SbatchReleases.needsSlurm(job, given, "a choice of QOS");
    }
  }

  private static void requeue(RequestDraft job, GivenOption given) throws SyntaxException {
    job.set(Timing.RERUNNABLE, true, given);
    if (given.text().equalsIgnoreCase("expedite")) {
      SbatchReleases.needsSlurm(job, given, "an expedited requeue");
    } else if (!given.text().isEmpty()) {
      throw OptionValues.expected("no value, or expedite");
    }
  }

  private static void exclusive(RequestDraft job, GivenOption given) throws SyntaxException {
    if (given.text().equalsIgnoreCase("topo")) {
      // It asks for nothing of a cluster with no topology, which the built-in engine's is.
      SbatchReleases.isNewer(job, given.origin(), given.toString());
      return;
    }
    Resources.Sharing sharing =
        OptionValues.oneOf(
            Map.of(
                "exclusive", Resources.Sharing.EXCLUSIVE,
                "user", Resources.Sharing.SAME_USER,
                "mcs", Resources.Sharing.SAME_USER,
                "oversubscribe", Resources.Sharing.OVERSUBSCRIBE),
            given.text().isEmpty() ? "exclusive" : given.text());
    job.set(Resources.SHARING, sharing, given);
  }

  private static void mailType(RequestDraft job, GivenOption given) throws SyntaxException {
    Set<MailEvent> events = new TreeSet<>(job.settings().list(Labels.MAIL_ON));
    for (String type : OptionValues.list(given.text())) {
      if (OTHER_MAIL_TYPES.contains(type.toLowerCase(Locale.ROOT))) {
        job.notActedOn(given.name(), given.origin(), "the mail type " + type);
      } else {
        events.addAll(OptionValues.oneOf(MAIL_TYPES, type));
      }
    }
    job.set(Labels.MAIL_ON, List.copyOf(events), given);
  }

  private static Export export(GivenOption given) {
    boolean all = false;
    List<Export.Named> named = new ArrayList<>();
    for (String item : given.value().orElseThrow().raw().split(",")) {
      switch (item.toUpperCase(Locale.ROOT)) {
        case "ALL" -> all = true;
        case "NONE", "NIL", "" -> {}
        default -> named.add(OptionValues.variable(item));
      }
    }
    return new Export(all, named, List.of());
  }
}
