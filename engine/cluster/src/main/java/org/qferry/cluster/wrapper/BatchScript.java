package org.qferry.cluster.wrapper;

import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.qferry.dialects.Profiles;
import org.qferry.dialects.profile.KillSequence;
import org.qferry.dialects.profile.Trait;
import org.qferry.dialects.shell.ShellScript;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.model.Bytes;
import org.qferry.model.job.Job;
import org.qferry.model.job.Payload;
import org.qferry.model.quantity.Signal;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Timing;
import org.qferry.model.request.UnevenSlots;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Settings;
import org.qferry.model.text.English;

/**
 * Writes what sbatch is given: a job's script and wrapper as data, and {@code batch.sh} to run
 * them.
 *
 * @param job with no number yet; of an array, any element
 * @param partition what Slurm calls the job's queue
 * @param comment how the job's comment starts
 * @param tracksByGroup Slurm signals one process group only, which is not the script's
 * @param dependency the data of a {@link DependencyScript}, if Slurm cannot judge the job's own
 * @param spareFolders for the run log, if the owner's home does not take it
 */
public record BatchScript(
    Job job,
    Payload payload,
    Site site,
    Optional<Mailer> mailer,
    String partition,
    List<String> spareFolders,
    String comment,
    boolean tracksByGroup,
    Optional<String> dependency) {
  /** What it honours, beside the wrapper's settings. */
  public static final Set<Key<?, ?>> ACTS_ON =
      Set.of(Limits.WARNING_SIGNAL, Limits.KILL_DELAY, Timing.REQUEUE_EXIT_CODES, Timing.DEADLINE);

  private static final String SUPERVISOR =
      ShellScript.resource(BatchScript.class, "run-log.sh")
          + ShellScript.resource(BatchScript.class, "batch.sh");

  private static final String INTERACTIVE =
      ShellScript.resource(BatchScript.class, "interactive.sh");

  /** No escaped text holds this line, since all its backslashes are doubled. */
  private static final String END = "\\END";

  /**
   * Where things are, as a node sees them.
   *
   * @param folder of the owner's job records
   * @param home the submitter's {@code QFERRY_HOME}
   * @param homeSettings the {@code settings} of a home like it
   * @param commandPath the folders of qferry's commands
   * @param slurmFolder of Slurm's commands
   * @param onlyForSbatch variables that the job is not to get
   * @param killWait from Slurm's SIGTERM to its SIGKILL
   */
  public record Setting(
      String folder,
      String tag,
      String home,
      String homeSettings,
      String commandPath,
      String slurmFolder,
      List<String> onlyForSbatch,
      Duration killWait) {}

  public Bytes write(Setting setting) {
    return new ShellScript()
        .code("#!/bin/bash -p")
        .set("qf_folder", setting.folder())
        .set("qf_tag", setting.tag())
        .set("qf_home", setting.home())
        .set("qf_home_settings", setting.homeSettings())
        .set("qf_path", setting.commandPath())
        .set("qf_submit_host", job.submission().submitter().host())
        .set("qf_followed", payload.followed())
        .set("qf_kill_wait", Long.toString(setting.killWait().toSeconds()))
        .setArray("qf_only_for_sbatch", setting.onlyForSbatch().stream().map(Bytes::of))
        .set("qf_slurm_bin", setting.slurmFolder() + "/")
        .code("[[ -x ${qf_slurm_bin}scontrol ]] || qf_slurm_bin=")
        .code(printing("qf_script_text", payload.script()))
        .code(alterable().raw())
        .code(
            "[[ ! -r $qf_folder/jobs/$qf_tag.altered ]] || source \"$qf_folder/jobs/$qf_tag.altered\"")
        .code(supervisor())
        .toBytes();
  }

  /**
   * What a job that has been altered runs instead, from beside its record. It brings its own
   * supervisor, since Slurm may hold one of another release, which does not suit this wrapper.
   */
  public Bytes replacement() {
    String own = "$qf_folder/jobs/$qf_tag.${SLURM_ARRAY_TASK_ID-}.altered";
    return new ShellScript()
        .code(
            job.request().has(Timing.ELEMENT)
                ? ""
                : "[[ ! -r %s ]] || source \"%s\"".formatted(own, own))
        .code(alterable().raw())
        .code(supervisor())
        .toBytes();
  }

  /** It ends by exiting. */
  private String supervisor() {
    return SUPERVISOR + (job.request().has(Launch.INTERACTIVE) ? INTERACTIVE : "") + "qf_batch";
  }

  /** The part that follows from the request. */
  private Bytes alterable() {
    // The site may not show the job's queue.
    Queue queue =
        site.queue(job.queue())
            .orElseGet(() -> new Queue(job.queue(), new Origin.Default("Slurm"), Settings.none()));
    KillSequence killSequence = JobWrapper.killSequence(job, site);
    return new ShellScript()
        .set("qf_queue", job.queue())
        .set("qf_partition", partition)
        .set("qf_comment", comment)
        .set("qf_spools", JobWrapper.spoolsOutput(job.request(), payload))
        .set(
            "qf_after_slurms_term",
            Integer.toString((tracksByGroup ? Signal.TERM : Signal.CONT).number()))
        .setArray("qf_spare_folders", spareFolders.stream().map(Bytes::of))
        .set(
            "qf_walltime",
            job.request().get(Limits.WALLTIME).map(Duration::toSeconds).filter(limit -> limit > 0))
        .set("qf_end_time", job.request().get(Timing.DEADLINE).map(Instant::getEpochSecond))
        .set(
            "qf_requeued_after_end",
            Profiles.of(job.request()).has(Trait.REQUEUES_FAILED_JOBS)
                && !job.request().has(Launch.INTERACTIVE))
        .setArray("qf_on_cancel", words(killSequence.onCancel()))
        .setArray("qf_on_limit", words(killSequence.onTimeLimit()))
        .setArray(
            "qf_requeue_codes",
            queue.requeueExitCodes(job.request()).stream().map(code -> Bytes.of(code.toString())))
        .set("qf_retry_seconds", Long.toString(Launch.retryDelay(job.request()).toSeconds()))
        .setArray(
            "qf_warning",
            job.request().get(Limits.WARNING_SIGNAL).stream()
                .flatMap(
                    warning ->
                        Stream.of(
                            warning.signal().number(),
                            warning.before().toSeconds(),
                            English.of(warning.recipients())))
                .map(word -> Bytes.of(word.toString())))
        .setArray(
            "qf_uneven",
            UnevenSlots.of(job.request()).stream()
                .flatMap(slots -> slots.parts().stream())
                .flatMap(
                    part ->
                        Stream.of(
                            part.count(),
                            part.tasks(),
                            part.host().map(SlurmNames::node).orElse("")))
                .map(word -> Bytes.of(word.toString())))
        .setArray(
            "qf_named_hosts",
            job.request().chunks().stream()
                .flatMap(chunk -> chunk.get(Chunk.HOST).stream())
                .map(SlurmNames::node)
                .map(Bytes::of))
        .code(dependency.map(DependencyScript::functions).orElse("qf_terms=()"))
        .code(printing("qf_wrapper_text", JobWrapper.write(job, payload, site, mailer)))
        .toBytes();
  }

  private static Stream<Bytes> words(List<KillSequence.Step> steps) {
    return steps.stream()
        .flatMap(step -> Stream.of(step.signal().number(), step.patience().toMillis()))
        .map(number -> Bytes.of(number.toString()));
  }

  /**
   * sbatch refuses NUL and CRLF, so control bytes are written as printf's {@code %b} reads them.
   */
  private static String printing(String function, Bytes contents) {
    StringBuilder code = new StringBuilder(contents.length() + 1024);
    code.append(function).append("() { command -p cat <<'" + END + "'\n");
    String raw = contents.raw();
    int copied = 0;
    for (int at = 0; at < raw.length(); at++) {
      char c = raw.charAt(at);
      if (c == '\\' || (c < ' ' && c != '\n' && c != '\t') || c >= 0x7f) {
        code.append(raw.substring(copied, at))
            .append(c == '\\' ? "\\\\" : "\\x" + HexFormat.of().toHexDigits((byte) c));
        copied = at + 1;
      }
    }
    return code.append(raw.substring(copied)).append("\n" + END + "\n}").toString();
  }
}
