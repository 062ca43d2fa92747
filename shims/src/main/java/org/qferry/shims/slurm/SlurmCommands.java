package org.qferry.shims.slurm;

import java.util.Map;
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
          Sbatch::run,
          "srun",
          new Srun()::run,
          "salloc",
          Salloc::run,
          "squeue",
          Squeue::run,
          "sinfo",
          Sinfo::run,
          "sacct",
          Sacct::run,
          "scancel",
          Scancel::run,
          "scontrol",
          Scontrol::run);

  private SlurmCommands() {}
}
