package org.qferry.shims.slurm;

import java.util.Map;
import org.qferry.dialects.JobReaders;
import org.qferry.model.Dialect;
import org.qferry.shims.call.Shim;
import org.qferry.shims.slurm.control.Scancel;
import org.qferry.shims.slurm.control.Scontrol;
import org.qferry.shims.slurm.list.Sacct;
import org.qferry.shims.slurm.list.Sinfo;
import org.qferry.shims.slurm.list.Squeue;
import org.qferry.shims.slurm.submit.Salloc;
import org.qferry.shims.slurm.submit.Sbatch;
import org.qferry.shims.slurm.submit.Srun;

/** Slurm's commands. */
public final class SlurmCommands {
  public static final Map<String, Shim> BY_NAME =
      Map.of(
          "sbatch",
          Shim.of(() -> JobReaders.of(Dialect.SLURM).options(), Sbatch::run),
          "srun",
          Shim.of(Srun::options, new Srun()::run),
          "salloc",
          Shim.of(Salloc::options, Salloc::run),
          "squeue",
          Squeue.COMMAND,
          "sinfo",
          Sinfo.COMMAND,
          "sacct",
          Sacct.COMMAND,
          "scancel",
          Scancel.COMMAND,
          "scontrol",
          Scontrol.COMMAND);

  private SlurmCommands() {}
}
