package org.qferry.sites.convert.slurm;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.grammars.site.PlainCommands;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.SourceFile;
import org.qferry.model.source.Sourced;
import org.qferry.sites.convert.output.Conf;
import org.qferry.sites.convert.output.NewFile;
import org.qferry.sites.convert.output.Output;

/** Small programs that call the site's own before and after each job, as the old system did. */
final class Hooks {
  private static final String DIRECTORY = "/etc/slurm/";

  private final Output out;
  private final List<Queue> queues;

  Hooks(Output out, List<Queue> queues) {
    this.out = out;
    this.queues = queues;
  }

  void write(Conf conf) {
    out.site().sourced(Site.PROLOG).ifPresent(path -> torqueHook(conf, "Prolog", "prologue", path));
    out.site().sourced(Site.EPILOG).ifPresent(path -> torqueHook(conf, "Epilog", "epilogue", path));
    queueHook(
        conf,
        "TaskProlog",
        "queue-prolog",
        Queue.BEFORE_COMMAND,
        "if it fails, the job fails, where it used to wait again");
    queueHook(
        conf,
        "TaskEpilog",
        "queue-epilog",
        Queue.AFTER_COMMAND,
        "LSB_JOBEXIT_STAT is not set, since Slurm does not tell it the job's status");
  }

  private void torqueHook(Conf conf, String key, String name, Sourced<String> path) {
    SourceFile script =
        out.reading().files().all().stream()
            .filter(file -> file.path().equals(path.value()))
            .findAny()
            .orElseThrow();
    String caller = key.toLowerCase(Locale.ROOT);
    boolean before = key.equals("Prolog");
    // The arguments are id, user, group, name, [session,] limits, [use,] queue and account.
    String text =
        """
        #!/bin/bash
        # Calls Torque's %s with the arguments that it used to get. Written by qferry convert.
        PATH=/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin
        group=$(getent group "$SLURM_JOB_GID" | cut -d: -f1)
        "${0%%/*}/%s" "$SLURM_JOB_ID" "$SLURM_JOB_USER" "$group" "${SLURM_JOB_NAME:-}" \\
            %s "$SLURM_JOB_PARTITION" "${SLURM_JOB_ACCOUNT:-}"%s
        """
            .formatted(
                name,
                name,
                before ? "''" : "'' '' ''",
                before ? "" : " || true # Torque let it fail; Slurm would drain the node");
    out.add(NewFile.program(caller, "calls the " + name, text));
    out.add(new NewFile(name, "the site's own, unchanged", script.bytes(), true));
    conf.set(key, DIRECTORY + caller, path.origin());
    out.ledger()
        .rule(
            path.origin(),
            Verdict.approximated(
                    "it runs on every node of a job, its output is discarded, and its arguments for limits and use are empty"
                        + (before ? "; if it fails, the node is drained" : ""))
                .withRemedy("Check it for calls to Torque's commands and files."));
  }

  private void queueHook(
      Conf conf, String key, String name, Key<Queue, String> command, String difference) {
    StringBuilder cases = new StringBuilder();
    List<Origin> origins = new ArrayList<>();
    for (Queue queue : queues) {
      queue
          .sourced(command)
          .ifPresent(
              line -> {
                String arm =
                    "    %s) command=%s ;;"
                        .formatted(
                            SlurmNames.partition(queue.name()), PlainCommands.quote(line.value()));
                cases.append(out.traced(arm, "#", List.of(line.origin()))).append('\n');
                origins.add(line.origin());
              });
    }
    if (origins.isEmpty()) {
      return;
    }
    String text =
        """
        #!/bin/bash
        # Runs each queue's command as the job's owner. Written by qferry convert.
        # shellcheck disable=SC2016

        # Slurm calls this for every task too; the batch script has no step, or from 26.05 step -5.
        [[ ${SLURM_STEP_ID:--5} == -5 ]] || exit 0
        # A job that came through qferry's own bsub runs the command itself.
        [[ ${QFERRY_BACKEND:-} != slurm ]] || exit 0
        case ${SLURM_JOB_PARTITION:-} in
        %s    *) exit 0 ;;
        esac
        export LSB_JOBID=$SLURM_JOB_ID LSB_JOBNAME=$SLURM_JOB_NAME LSB_QUEUE=$SLURM_JOB_PARTITION
        export LS_SUBCWD=$SLURM_SUBMIT_DIR
        # Slurm would take what is printed for orders.
        exec /bin/sh -c "$command" >&2
        """
            .formatted(cases);
    out.add(NewFile.program(name, "each queue's own command", text));
    conf.set(key, DIRECTORY + name, origins.toArray(Origin[]::new));
    origins.forEach(
        from ->
            out.approximated(from, "it runs from " + key + ", for batch jobs only; " + difference));
  }
}
