package org.qferry.sites.convert.slurm;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.grammars.site.PlainCommands;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Limits;
import org.qferry.model.site.Queue;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Sourced;
import org.qferry.sites.convert.output.Conf;
import org.qferry.sites.convert.output.NewFile;
import org.qferry.sites.convert.output.Output;
import org.qferry.sites.convert.slurm.terms.QueueTerms;

/** The programs that run as a job's owner, before and after each of its tasks. */
final class TaskHooks {
  /** By prlimit's name for each. */
  private static final List<Map.Entry<String, Key<JobRequest, Memory>>> PROCESS_LIMITS =
      List.of(
          Map.entry("core", Limits.CORE_FILE_SIZE),
          Map.entry("stack", Limits.STACK_SIZE),
          Map.entry("data", Limits.DATA_SIZE));

  private static final String START =
      """
      #!/bin/bash
      # What each queue did for its jobs, as the job's owner. Written by qferry convert.
      # shellcheck disable=SC2016
      """;

  private static final String NUMBER =
      "number=${SLURM_ARRAY_JOB_ID:-$SLURM_JOB_ID}${SLURM_ARRAY_TASK_ID:+[$SLURM_ARRAY_TASK_ID]}\n";
  private static final String UNLESS_WRAPPED =
      """
      # A job that came through qferry's own commands does the rest itself.
      [[ ${QFERRY_BACKEND:-} != slurm ]] || exit 0
      """;

  private static final String QUEUE_COMMAND =
      """
      # Slurm calls this for every task too; the batch script has no step, or from 26.05 step -5.
      [[ ${SLURM_STEP_ID:--5} == -5 ]] || exit 0
      case ${SLURM_JOB_PARTITION:-} in
      %s    *) exit 0 ;;
      esac
      export LSB_JOBID=$SLURM_JOB_ID LSB_JOBNAME=$SLURM_JOB_NAME LSB_QUEUE=$queue
      export LS_SUBCWD=$SLURM_SUBMIT_DIR
      # Slurm would take what is printed for orders.
      [[ ${SLURM_JOB_RESERVATION:-} == qferry-verify-* ]] || exec /bin/sh -c "$command" >&2
      # This tells qferry verify how it went.
      said=$(set -o pipefail && /bin/sh -c "$command" 2>&1 | tail -n 1 | tr -d '|')
      status=$?
      printf '%%s\\n' "${0##*/}|$status|$said|$LSB_JOBID|$LSB_QUEUE|$command" >>~/".$SLURM_JOB_RESERVATION/$SLURM_JOB_ID.hooks"
      exit $status
      """;

  private final Output out;
  private final List<Queue> queues;

  TaskHooks(Output out, List<Queue> queues) {
    this.out = out;
    this.queues = queues;
  }

  void write(Conf conf, Optional<Sourced<String>> scratch) {
    String temporary =
        scratch
            .map(
                base ->
                    NUMBER
                        + NodeHooks.id(out.site())
                        + "scratch="
                        + PlainCommands.quote(base.value())
                        + "/$id\n[[ ! -O $scratch ]] || echo \"export TMPDIR=$scratch\"\n")
            .orElse("");
    hook(
        conf,
        "TaskProlog",
        "queue-prolog",
        temporary,
        processLimits()
            + command(
                Queue.BEFORE_COMMAND,
                "it runs from TaskProlog, for batch jobs only; if it fails, the job fails, where it used to wait again"));
    hook(
        conf,
        "TaskEpilog",
        "queue-epilog",
        "",
        command(
            Queue.AFTER_COMMAND,
            "it runs from TaskEpilog, for batch jobs only; LSB_JOBEXIT_STAT is not set, since Slurm does not tell it the job's status"));
  }

  private void hook(Conf conf, String key, String name, String forAll, String unlessWrapped) {
    if (!forAll.isEmpty() || !unlessWrapped.isEmpty()) {
      out.add(
          NewFile.program(
              name,
              "runs as a job's owner",
              START + forAll + (unlessWrapped.isEmpty() ? "" : UNLESS_WRAPPED + unlessWrapped)));
      conf.set(key, InstallFiles.DIRECTORY + name);
    }
  }

  private String processLimits() {
    StringBuilder cases = new StringBuilder();
    for (Queue queue : queues) {
      JobRequest defaults = QueueTerms.defaults(out.site(), queue);
      StringBuilder options = new StringBuilder();
      StringBuilder propagated = new StringBuilder();
      List<Origin> origins = new ArrayList<>();
      for (Map.Entry<String, Key<JobRequest, Memory>> limit : PROCESS_LIMITS) {
        defaults
            .sourced(limit.getValue())
            .ifPresent(
                size -> {
                  options.append(" --%s=%d".formatted(limit.getKey(), size.value().bytes()));
                  propagated
                      .append(" SLURM_RLIMIT_")
                      .append(limit.getKey().toUpperCase(Locale.ROOT));
                  origins.add(size.origin());
                  out.carried(size.origin(), "queue-prolog: prlimit --" + limit.getKey());
                });
      }
      if (!origins.isEmpty()) {
        cases.append(
            arm(
                queue,
                "prlimit --pid \"$SLURM_TASK_PID\""
                    + options
                    + "; printf 'unset %s\\n'"
                    + propagated,
                origins));
      }
    }
    return cases.isEmpty()
        ? ""
        : "# The variables would have Slurm put the submitter's limits back.\ncase ${SLURM_JOB_PARTITION:-} in\n"
            + cases
            + "esac\n";
  }

  private String command(Key<Queue, String> key, String difference) {
    StringBuilder cases = new StringBuilder();
    for (Queue queue : queues) {
      queue
          .sourced(key)
          .ifPresent(
              line -> {
                cases.append(
                    arm(
                        queue,
                        "queue=%s command=%s"
                            .formatted(
                                PlainCommands.quote(queue.name()),
                                PlainCommands.quote(line.value())),
                        List.of(line.origin())));
                out.approximated(line.origin(), difference);
              });
    }
    return cases.isEmpty() ? "" : QUEUE_COMMAND.formatted(cases);
  }

  private String arm(Queue queue, String command, List<Origin> origins) {
    return out.traced(
            "    " + SlurmNames.partition(queue.name()) + ") " + command + " ;;", "#", origins)
        + "\n";
  }
}
