package org.qferry.slurm.submit;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.cluster.Caller;
import org.qferry.cluster.wrapper.DependencyScript;
import org.qferry.model.Bytes;
import org.qferry.model.JobId;
import org.qferry.model.job.Job;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.Dependency;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.record.Entry;
import org.qferry.slurm.record.RecordFolder;
import org.qferry.slurm.status.TrackedJob;

/**
 * Sets up, on a login node, what lets other jobs release one that has a {@link DependencyScript}.
 */
public record ScriptedDependencies(SlurmAdmission slurmAdmission) {
  private static final Duration FOR_A_REVIEW = Duration.ofMinutes(2);

  /** For a job that Slurm has. If it has no script, one that it had is put out of use. */
  public void install(RecordFolder folder, String tag, long number, Entry.Terms terms)
      throws IOException {
    Caller caller = slurmAdmission.slurm().caller();
    folder.setDependencyProgram(
        caller, tag, terms.dependencyScript().map(DependencyScript::program).orElse(Bytes.EMPTY));
    if (terms.dependencyScript().isEmpty()) {
      return;
    }
    for (long other :
        terms
            .submission()
            .request()
            .get(Timing.DEPENDENCY)
            .map(Dependency::numbers)
            .orElse(List.of())) {
      Optional<TrackedJob.Kept> kept = slurmAdmission.recordOf(other, folder.owner());
      if (kept.isPresent()) {
        folder.addDependent(caller, kept.get().record().tag(), tag, number);
      }
    }
    // The others may have moved on since they were listed.
    review(folder, tag, Long.toString(number));
  }

  public void reviewDependentsOf(TrackedJob.Kept job) throws IOException {
    for (String line :
        job.folder().dependents(slurmAdmission.slurm().caller(), job.record().tag())) {
      if (line.matches("[0-9a-f]{16} [0-9]+") && !slurmAdmission.slurm().isDryRun()) {
        review(job.folder(), line.split(" ", -1)[0], line.split(" ", -1)[1]);
      }
    }
  }

  /** For an end of which neither Slurm nor a batch script can tell. */
  public void tell(TrackedJob.Kept waiting, Job ended) throws IOException {
    JobId id = ended.id();
    review(
        waiting.folder(),
        waiting.record().tag(),
        Long.toString(waiting.record().number().orElseThrow()),
        Long.toString(id.number()),
        id.index().isPresent() ? Integer.toString(id.index().getAsInt()) : "-",
        DependencyScript.stateOfEnded(ended));
  }

  /** The program is its owner's to edit, and so runs with the owner's rights. */
  private void review(RecordFolder folder, String tag, String... arguments) throws IOException {
    Slurm slurm = slurmAdmission.slurm();
    // What shows the way to the cluster, and nothing that would let the owner pass for the caller.
    boolean isOwner = slurm.caller().account().uid() == folder.owner().uid();
    List<Bytes> words = new ArrayList<>(List.of(Bytes.of("/usr/bin/env")));
    words.addAll(
        slurm
            .neededVariables()
            .keeping(
                name ->
                    name.startsWith("SLURM_CONF") || (isOwner && name.equals("LD_LIBRARY_PATH")))
            .entries());
    Stream.of(
            "/bin/bash",
            "-p",
            folder.dependencyProgram(tag),
            slurm.program("scontrol").getParent() + "/")
        .map(Bytes::of)
        .forEach(words::add);
    Stream.of(arguments).map(Bytes::of).forEach(words::add);
    slurm.caller().runAs(folder.owner(), words, FOR_A_REVIEW);
  }
}
