package org.qferry.slurm.submit;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.dialects.shell.ShellScript;
import org.qferry.model.Bytes;
import org.qferry.model.Environment;
import org.qferry.model.cluster.Attachment;
import org.qferry.model.job.Submission;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Launch;
import org.qferry.slurm.command.Answer;
import org.qferry.slurm.command.Slurm;

/**
 * A job that runs on its submitter's streams. salloc gets its nodes, since only that can have X11
 * forwarded, and srun runs the batch script there as Slurm's interactive step, which takes none of
 * the job's CPUs from later steps.
 *
 * @param folder for {@code allocate.sh} to make, in the owner's home
 * @param spareFolder for it to make if the home is full or read-only
 * @param variables those that sbatch would have been given
 */
public record InteractiveJob(
    Slurm slurm,
    String folder,
    Bytes spareFolder,
    Launch.Interaction how,
    boolean forwardsX11,
    Environment variables) {
  private static final String ALLOCATE = ShellScript.resource(InteractiveJob.class, "allocate.sh");
  private static final String ATTEND = ShellScript.resource(InteractiveJob.class, "attend.sh");

  /** They are about a job that nobody waits for, and salloc does not know them. */
  private static final Pattern ONLY_FOR_SBATCH =
      Pattern.compile("--(requeue|no-requeue|kill-on-invalid-dep=.*)");

  private static final List<String> STEP =
      List.of(
          "--interactive",
          "--preserve-env",
          "--export=ALL",
          "--propagate=NONE",
          "--chdir=/",
          "--disable-status",
          "--quiet");

  /** Absent unless the request is interactive. The same under any server, as one may restart. */
  public static Optional<InteractiveJob> of(
      Slurm slurm, String records, String tag, Submission submission, Environment exported) {
    JobRequest request = submission.request();
    return request
        .get(Launch.INTERACTIVE)
        .map(
            how ->
                new InteractiveJob(
                    slurm,
                    records + "/interactive/" + tag,
                    submission.submitter().directory().plus(Bytes.of("/.qferry." + tag)),
                    how,
                    request.is(Launch.FORWARD_X11),
                    SbatchEnvironment.of(exported, slurm.neededVariables()).variables()));
  }

  List<Bytes> command(List<String> options) {
    return Stream.concat(
            forwardsX11
                ? Stream.of("salloc", "--no-bell", "--x11")
                : Stream.of("salloc", "--no-bell"),
            options.stream().filter(ONLY_FOR_SBATCH.asMatchPredicate().negate()))
        .map(Bytes::of)
        .toList();
  }

  /** Answers as sbatch would. */
  Answer allocate(List<Bytes> command, Bytes script) throws IOException {
    // salloc has xauth look the display's cookie up, in a file that HOME may lead to.
    Environment ofCaller = slurm.caller().environment().keeping(Set.of("HOME", "PATH")::contains);
    return slurm.sendThrough(bash(ALLOCATE), command, variables.overlaidWith(ofCaller), script);
  }

  public Attachment attachment() throws IOException {
    List<Bytes> words = new ArrayList<>(bash(ATTEND));
    words.add(Bytes.of(slurm.program("srun").toString()));
    STEP.forEach(option -> words.add(Bytes.of(option)));
    if (how == Launch.Interaction.TERMINAL) {
      words.add(Bytes.of("--pty"));
    }
    return new Attachment.Program(words, variables);
  }

  private List<Bytes> bash(String script) {
    return List.of(
        Bytes.of("/bin/bash"),
        Bytes.of("-pc"),
        Bytes.ofRaw(script),
        Bytes.of("qferry"),
        Bytes.of(folder),
        spareFolder);
  }
}
