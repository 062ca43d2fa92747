package org.qferry.slurm.record;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.qferry.model.cluster.Moment;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.Submission;
import org.qferry.model.job.WaitReason;

/** One line of a job's record, as JSON. Lines are only ever added, and only on login nodes. */
public sealed interface Entry {
  /** A record of a later format is left alone, and its job is shown as Slurm has it. */
  int FORMAT = 1;

  /**
   * The first line, written before sbatch is called.
   *
   * @param hasInterpreter the script starts with {@code #!}
   */
  record Opened(int format, Terms terms, boolean hasInterpreter, boolean followed)
      implements Entry {}

  record Numbered(long number) implements Entry {}

  record Amended(Terms terms) implements Entry {}

  /**
   * Something that was done to the job, or to one element.
   *
   * @param holds those that it placed or lifted
   */
  record Done(
      Instant at, Moment.Action action, OptionalInt index, String queue, Set<Job.Hold> holds)
      implements Entry {}

  /** Slurm's last word on jobs whose script could not write down their end. */
  record Seen(Row row) implements Entry {}

  /** What a lost start had written has been delivered from a login node, as the notes say. */
  record Recovered(OptionalInt index, int restarts, List<String> notes) implements Entry {}

  /** How the job, or some of its elements, ended on the system that it was carried from. */
  record EndedBefore(List<OldEnd> ends) implements Entry {}

  record OldEnd(OptionalInt index, JobState.Finished end) {}

  /** Slurm was found to have forgotten the job. */
  record Forgotten(Instant at) implements Entry {}

  /**
   * What was asked for, and what Slurm was told.
   *
   * @param options sbatch's, by name
   * @param gate why the job is held in Slurm, though nobody asked for that
   * @param dependencyScript its data, if Slurm cannot judge the dependency
   */
  record Terms(
      Submission submission,
      Map<String, String> options,
      Optional<WaitReason> gate,
      Optional<String> dependencyScript) {}
}
