package org.qferry.scripts.header;

import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.PathTemplate;
import org.qferry.model.request.value.PathTemplate.Gap;
import org.qferry.model.request.value.PathTemplate.Part;
import org.qferry.scripts.shell.Quoting;

/** A path as one shell word, which a Slurm job fills in for itself. */
public final class ShellPaths {
  private ShellPaths() {}

  public static String word(PathTemplate path, JobRequest request) {
    return Quoting.word(
        path.parts().stream().map(part -> piece(part, request.has(Timing.ARRAY))).toList());
  }

  private static String piece(Part part, boolean isArray) {
    if (part instanceof PathTemplate.Variable variable) {
      return Quoting.variable(variable.name());
    }
    if (!(part instanceof Gap gap)) {
      return Quoting.literal(part.toString());
    }
    return switch (gap.field()) {
      case SUBMIT_DIRECTORY -> Quoting.variable("SLURM_SUBMIT_DIR");
      case HOME -> Quoting.variable("HOME");
      case USER -> Quoting.variable("USER");
      case NAME -> Quoting.variable("SLURM_JOB_NAME");
      case NUMBER -> Quoting.variable(isArray ? "SLURM_ARRAY_JOB_ID" : "SLURM_JOB_ID");
      case OWN_NUMBER, FULL_ID -> Quoting.variable("SLURM_JOB_ID");
      case INDEX -> isArray ? Quoting.variable("SLURM_ARRAY_TASK_ID") : "0";
      case INDEX_DIGIT, RESTARTS -> throw new IllegalArgumentException("only sbatch has " + gap);
      case NODE -> Quoting.variable("SLURMD_NODENAME");
    };
  }
}
