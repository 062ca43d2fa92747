package org.qferry.shims.slurm.list;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.qferry.grammars.hostlist.HostLists;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Job;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.Per;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.Shim;
import org.qferry.shims.slurm.view.Columns;
import org.qferry.shims.slurm.view.Columns.Field;
import org.qferry.shims.slurm.view.JobFilter;
import org.qferry.shims.slurm.view.SlurmCommand;
import org.qferry.shims.slurm.view.SlurmIds;
import org.qferry.shims.slurm.view.SlurmJob;
import org.qferry.shims.slurm.view.SlurmState;
import org.qferry.shims.slurm.view.Usage;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.text.Options;
import org.qferry.shims.text.Text;

/** {@code squeue}. */
public final class Squeue {
  public static final Shim COMMAND =
      new SlurmCommand(
          "--account|-A= --all|-a --array|-r --format|-o= --Format|-O= --jobs|-j= --local --long|-l --me --name|-n= --nodelist|-w="
              + " --noheader|-h --partition|-p= --sort|-S= --states|-t= --user|--users|-u=",
          "--clusters|-M= --iterate|-i= --json --licenses|-L= --priority|-P --qos|-q= --reservation|-R= --start --steps|-s --yaml",
          "",
          Squeue::run);

  private static final String USUAL = "%.18i %.9P %.8j %.8u %.2t %.10M %.6D %R";
  private static final String LONG = "%.18i %.9P %.8j %.8u %.8T %.10M %.9l %.6D %R";

  private static final List<Field<SlurmJob>> FIELDS =
      List.of(
          new Field<>('i', "JobArrayID", "JOBID", SlurmJob::id),
          new Field<>('A', "JobID", "JOBID", row -> JobFacts.ownNumber(row.job())),
          new Field<>('F', "ArrayJobID", "ARRAY_JOB_ID", row -> row.job().id().number()),
          new Field<>('K', "ArrayTaskID", "ARRAY_TASK_ID", row -> row.indexes().orElse("N/A")),
          new Field<>('j', "Name", "NAME", row -> JobFacts.name(row.job())),
          new Field<>('P', "Partition", "PARTITION", SlurmJob::partition),
          new Field<>('u', "UserName", "USER", row -> row.job().owner().user()),
          new Field<>('U', "UserID", "UID", row -> row.job().owner().uid()),
          new Field<>('g', "GroupName", "GROUP", row -> row.job().owner().group()),
          new Field<>('G', "GroupID", "GROUP", row -> row.job().owner().gid()),
          new Field<>('a', "Account", "ACCOUNT", row -> row.label(Labels.ACCOUNT)),
          new Field<>('q', "QOS", "QOS", row -> row.label(Labels.QOS)),
          new Field<>('k', "Comment", "COMMENT", row -> row.label(Labels.COMMENT)),
          new Field<>('v', "Reservation", "RESERVATION", row -> row.label(Labels.RESERVATION)),
          new Field<>('t', "StateCompact", "ST", row -> row.state().code()),
          new Field<>('T', "State", "STATE", SlurmJob::state),
          new Field<>('r', "Reason", "REASON", SlurmJob::reason),
          new Field<>('R', "ReasonList", "NODELIST(REASON)", Squeue::nodesOrReason),
          new Field<>('E', "Dependency", "DEPENDENCY", SlurmJob::dependency),
          new Field<>('Q', "PriorityLong", "PRIORITY", SlurmJob::priority),
          new Field<>(
              'p', "Priority", "PRIORITY", row -> "%.14f".formatted(row.priority() / 4294967295.0)),
          new Field<>('y', "Nice", "NICE", row -> row.request().get(Timing.NICE).orElse(0)),
          new Field<>(
              'M', "TimeUsed", "TIME", row -> new Columns.Uncut(SlurmJob.shortTime(row.elapsed()))),
          new Field<>(
              'l',
              "TimeLimit",
              "TIME_LIMIT",
              row ->
                  new Columns.Uncut(row.timeLimit().map(SlurmJob::shortTime).orElse("UNLIMITED"))),
          new Field<>('L', "TimeLeft", "TIME_LEFT", row -> new Columns.Uncut(timeLeft(row))),
          new Field<>(
              'V',
              "SubmitTime",
              "SUBMIT_TIME",
              row -> row.time(Optional.of(row.job().submission().submitted()), "")),
          new Field<>('S', "StartTime", "START_TIME", row -> row.time(row.start(), "N/A")),
          new Field<>('e', "EndTime", "END_TIME", row -> row.time(row.end(), "N/A")),
          new Field<>('D', "NumNodes", "NODES", row -> JobFacts.nodes(row.job())),
          new Field<>('C', "NumCPUs", "CPUS", row -> JobFacts.cpus(row.job())),
          new Field<>(
              ' ', "NumTasks", "TASKS", row -> JobFacts.asked(row.job(), Chunk::fewestTasks)),
          new Field<>('c', "MinCpus", "MIN_CPUS", SlurmJob::leastCpusPerNode),
          new Field<>('m', "MinMemory", "MIN_MEMORY", row -> SlurmJob.size(row.leastMemory())),
          new Field<>(
              'b', "tres-per-node", "TRES_PER_NODE", row -> row.gpusPer(Per.NODE).orElse("N/A")),
          new Field<>(' ', "tres-alloc", "TRES_ALLOC", SlurmJob::trackedResources),
          new Field<>('f', "Feature", "FEATURES", row -> row.written("constraint")),
          new Field<>('W', "Licenses", "LICENSES", row -> row.written("licenses")),
          new Field<>('N', "NodeList", "NODELIST", SlurmJob::nodeList),
          new Field<>(
              'B',
              "BatchHost",
              "EXEC_HOST",
              row -> JobFacts.hosts(row.job()).stream().findFirst().orElse("n/a")),
          new Field<>(
              'n',
              "ReqNodes",
              "REQ_NODES",
              row -> HostLists.compress(row.request().list(Hosts.REQUIRED))),
          new Field<>(
              'x',
              "ExcNodes",
              "EXC_NODES",
              row -> HostLists.compress(row.request().list(Hosts.EXCLUDED))),
          new Field<>('o', "Command", "COMMAND", row -> row.written("command")),
          new Field<>('Z', "WorkDir", "WORK_DIR", SlurmJob::workDirectory),
          new Field<>(' ', "StdOut", "STDOUT", SlurmJob::stdout),
          new Field<>(' ', "StdErr", "STDERR", SlurmJob::stderr),
          new Field<>(' ', "exit_code", "EXIT_CODE", SlurmJob::exitCode));

  private Squeue() {}

  private static int run(Options options, Invocation call, Cluster cluster) throws Complaint {
    Columns<SlurmJob> columns =
        options.has("--Format")
            ? Columns.byNames(options.value("--Format").orElseThrow(), FIELDS, call)
            : Columns.byLetters(
                options
                    .value("--format")
                    .or(
                        () ->
                            options.has("--long")
                                ? Optional.of(LONG)
                                : call.environment().get("SQUEUE_FORMAT"))
                    .orElse(USUAL),
                FIELDS,
                call);
    Comparator<SlurmJob> order =
        order(options.has("--sort") ? options.items("--sort") : List.of("P", "t", "-Q"), call);
    List<SlurmJob> rows =
        SlurmJob.of(chosen(options, call, cluster), !options.has("--array"), call.now()).stream()
            .sorted(order)
            .toList();
    if (options.has("--long") && !options.has("--noheader")) {
      call.out().println(Text.ctime(call.now()));
    }
    columns.print(rows, !options.has("--noheader"), call.out());
    return 0;
  }

  private static List<Job> chosen(Options options, Invocation call, Cluster cluster)
      throws Complaint {
    List<String> ids =
        Stream.concat(options.value("--jobs").stream(), options.operands().stream())
            .flatMap(list -> SlurmIds.split(list).stream())
            .toList();
    List<Job> jobs = ids.isEmpty() ? cluster.jobs() : SlurmIds.jobs(ids, call, cluster);
    if (ids.size() == 1 && jobs.isEmpty()) {
      throw new Complaint(1, "slurm_load_jobs error: Invalid job id specified");
    }
    Predicate<Job> filter = JobFilter.of(options, "--states", call);
    return jobs.stream()
        .filter(
            job ->
                cluster.maySee(call.caller(), job)
                    && (options.has("--states") || !job.isFinished())
                    && filter.test(job))
        .toList();
  }

  private static Comparator<SlurmJob> order(List<String> keys, Invocation call) throws Complaint {
    Comparator<SlurmJob> order = Comparator.comparingInt(row -> 0);
    for (String key : keys) {
      String letter = key.replaceFirst("^[+-]", "");
      Field<SlurmJob> field =
          Columns.withLetter(letter, FIELDS)
              .orElseThrow(() -> Usage.error(call, "Invalid sort specification: " + key));
      Comparator<SlurmJob> next =
          switch (letter) {
            case "i" -> Comparator.comparing(row -> row.job().id());
            case "t", "T" -> Comparator.comparing(SlurmJob::state);
            case "M" -> Comparator.comparing(SlurmJob::elapsed);
            case "m" -> Comparator.comparing(SlurmJob::leastMemory);
            case "l" ->
                Comparator.comparingLong(
                    row -> row.timeLimit().map(Duration::toSeconds).orElse(Long.MAX_VALUE));
            default -> (a, b) -> compare(field.value().apply(a), field.value().apply(b));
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

  private static String timeLeft(SlurmJob row) {
    return row.timeLimit()
        .map(limit -> limit.minus(row.elapsed()))
        .map(left -> left.isNegative() ? "INVALID" : SlurmJob.shortTime(left))
        .orElse("UNLIMITED");
  }
}
