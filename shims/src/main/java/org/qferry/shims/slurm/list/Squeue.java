package org.qferry.shims.slurm.list;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.qferry.grammars.hostlist.HostLists;
import org.qferry.model.job.Job;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.Per;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.slurm.view.FormatStrings;
import org.qferry.shims.slurm.view.JobFilter;
import org.qferry.shims.slurm.view.SlurmErrors;
import org.qferry.shims.slurm.view.SlurmIds;
import org.qferry.shims.slurm.view.SlurmJob;
import org.qferry.shims.slurm.view.SlurmState;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.text.OutputField;
import org.qferry.shims.text.OutputTable;

/** {@code squeue}. */
public final class Squeue {

  private static final String USUAL = "%.18i %.9P %.8j %.8u %.2t %.10M %.6D %R";
  private static final String LONG = "%.18i %.9P %.8j %.8u %.8T %.10M %.9l %.6D %R";

  private static final List<OutputField<SlurmJob>> FIELDS =
      new OutputField.Choices<SlurmJob>()
          .add("JOBID i JobArrayID", SlurmJob::id)
          .add("JOBID A JobID", row -> JobFacts.ownNumber(row.job()))
          .add("ARRAY_JOB_ID F ArrayJobID", row -> row.job().id().number())
          .add("ARRAY_TASK_ID K ArrayTaskID", row -> row.indexes().orElse("N/A"))
          .add("NAME j Name", row -> JobFacts.name(row.job()))
          .add("PARTITION P Partition", SlurmJob::partition)
          .add("USER u UserName", row -> row.job().owner().user())
          .add("UID U UserID", row -> row.job().owner().uid())
          .add("GROUP g GroupName", row -> row.job().owner().group())
          .add("GROUP G GroupID", row -> row.job().owner().gid())
          .add("ACCOUNT a Account", row -> row.label(Labels.ACCOUNT))
          .add("QOS q QOS", row -> row.label(Labels.QOS))
          .add("COMMENT k Comment", row -> row.label(Labels.COMMENT))
          .add("RESERVATION v Reservation", row -> row.label(Labels.RESERVATION))
          .add("ST t StateCompact", row -> row.state().code())
          .add("STATE T State", SlurmJob::state)
          .add("REASON r Reason", SlurmJob::reason)
          .add("NODELIST(REASON) R ReasonList", Squeue::nodesOrReason)
          .add("DEPENDENCY E Dependency", SlurmJob::dependency)
          .add("PRIORITY Q PriorityLong", SlurmJob::priority)
          .add("PRIORITY p Priority", row -> "%.14f".formatted(row.priority() / 4294967295.0))
          .add("NICE y Nice", row -> row.request().get(Timing.NICE).orElse(0))
          .add("TIME M TimeUsed", row -> time(Optional.of(row.elapsed())))
          .add("TIME_LIMIT l TimeLimit", row -> time(row.timeLimit()))
          .add(
              "TIME_LEFT L TimeLeft",
              row -> time(row.timeLimit().map(all -> all.minus(row.elapsed()))))
          .add("SUBMIT_TIME V SubmitTime", SlurmJob::submitted)
          .add("START_TIME S StartTime", row -> row.time(row.start(), "N/A"))
          .add("END_TIME e EndTime", row -> row.time(row.end(), "N/A"))
          .add("NODES D NumNodes", row -> JobFacts.nodes(row.job()))
          .add("CPUS C NumCPUs", row -> JobFacts.cpus(row.job()))
          .add("TASKS NumTasks", row -> JobFacts.asked(row.job(), Chunk::fewestTasks))
          .add("MIN_CPUS c MinCpus", SlurmJob::leastCpusPerNode)
          .add("MIN_MEMORY m MinMemory", row -> SlurmJob.size(row.leastMemory()))
          .add("TRES_PER_NODE b tres-per-node", row -> row.gpusPer(Per.NODE).orElse("N/A"))
          .add("TRES_ALLOC tres-alloc", SlurmJob::trackedResources)
          .add("FEATURES f Feature", row -> row.written("constraint"))
          .add("LICENSES W Licenses", row -> row.written("licenses"))
          .add("NODELIST N NodeList", SlurmJob::nodeList)
          .add(
              "EXEC_HOST B BatchHost",
              row -> JobFacts.hosts(row.job()).stream().findFirst().orElse("n/a"))
          .add(
              "REQ_NODES n ReqNodes", row -> HostLists.compress(row.request().list(Hosts.REQUIRED)))
          .add(
              "EXC_NODES x ExcNodes", row -> HostLists.compress(row.request().list(Hosts.EXCLUDED)))
          .add("COMMAND o Command", row -> row.written("command"))
          .add("WORK_DIR Z WorkDir", SlurmJob::workDirectory)
          .add("STDOUT StdOut", SlurmJob::stdout)
          .add("STDERR StdErr", SlurmJob::stderr)
          .add("EXIT_CODE exit_code", SlurmJob::exitCode)
          .all();

  private Squeue() {}

  public static int run(ShimCall call) throws Complaint {
    String usual =
        call.has("--long") ? LONG : call.environment().get("SQUEUE_FORMAT").orElse(USUAL);
    OutputTable<SlurmJob> table = FormatStrings.table(call, usual, FIELDS);
    Comparator<SlurmJob> order =
        order(call.has("--sort") ? call.items("--sort") : List.of("P", "t", "-Q"), call);
    List<SlurmJob> rows = SlurmJob.of(chosen(call), !call.has("--array"), call.now());
    FormatStrings.print(call, table, rows.stream().sorted(order).toList());
    return 0;
  }

  private static Object time(Optional<Duration> time) {
    return new FormatStrings.Uncut(
        time.map(known -> known.isNegative() ? "INVALID" : SlurmJob.shortTime(known))
            .orElse("UNLIMITED"));
  }

  private static List<Job> chosen(ShimCall call) throws Complaint {
    List<String> ids =
        Stream.concat(call.value("--jobs").stream(), call.operands().stream())
            .flatMap(list -> SlurmIds.split(list).stream())
            .toList();
    List<Job> jobs = ids.isEmpty() ? call.cluster().jobs() : SlurmIds.jobs(ids, call);
    if (ids.size() == 1 && jobs.isEmpty()) {
      throw new Complaint(1, "slurm_load_jobs error: Invalid job id specified");
    }
    Predicate<Job> filter = JobFilter.of("--states", call);
    return jobs.stream()
        .filter(job -> call.maySee(job) && (call.has("--states") || !job.isFinished()))
        .filter(filter)
        .toList();
  }

  private static Comparator<SlurmJob> order(List<String> keys, ShimCall call) throws Complaint {
    Comparator<SlurmJob> order = Comparator.comparingInt(row -> 0);
    for (String key : keys) {
      String letter = key.replaceFirst("^[+-]", "");
      OutputField<SlurmJob> field =
          FormatStrings.withLetter(letter, FIELDS)
              .orElseThrow(() -> SlurmErrors.error(call, "Invalid sort specification: " + key));
      Comparator<SlurmJob> next =
          switch (letter) {
            case "i" -> Comparator.comparing(row -> row.job().id());
            case "t", "T" -> Comparator.comparing(SlurmJob::state);
            case "M" -> Comparator.comparing(SlurmJob::elapsed);
            case "m" -> Comparator.comparing(SlurmJob::leastMemory);
            case "l" ->
                Comparator.comparingLong(
                    row -> row.timeLimit().map(Duration::toSeconds).orElse(Long.MAX_VALUE));
            default -> (a, b) -> compare(field.value(a), field.value(b));
          };
      order = order.thenComparing(key.startsWith("-") ? next.reversed() : next);
    }
    return order;
  }

  private static int compare(Object a, Object b) {
    return a instanceof Number x && b instanceof Number y
        ? Long.compare(x.longValue(), y.longValue())
        : a.toString().compareTo(b.toString());
  }

  private static String nodesOrReason(SlurmJob row) {
    return Set.of(SlurmState.PENDING, SlurmState.FAILED, SlurmState.TIMEOUT).contains(row.state())
        ? "(" + row.reason() + ")"
        : row.nodeList();
  }
}
