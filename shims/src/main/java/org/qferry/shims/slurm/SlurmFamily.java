package org.qferry.shims.slurm;

import java.util.Map;
import org.qferry.scripts.commands.SlurmCommands;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.DeclaredCommand;
import org.qferry.shims.call.Family;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.slurm.control.Scancel;
import org.qferry.shims.slurm.control.Scontrol;
import org.qferry.shims.slurm.list.Sacct;
import org.qferry.shims.slurm.list.Sinfo;
import org.qferry.shims.slurm.list.Squeue;
import org.qferry.shims.slurm.submit.Salloc;
import org.qferry.shims.slurm.submit.Sbatch;
import org.qferry.shims.slurm.submit.Srun;

/** Slurm's commands. */
public final class SlurmFamily implements Family {
  public static final String VERSION = Scontrol.VERSION;

  public static final Map<String, DeclaredCommand> BY_NAME =
      DeclaredCommand.all(SlurmCommands.ALL, new SlurmFamily());

  @Override
  public Body body(String command) {
    return switch (command) {
      case "sbatch" -> call -> new Sbatch(call).run();
      case "srun" -> new Srun();
      case "salloc" -> Salloc::run;
      case "squeue" -> Squeue::run;
      case "sinfo" -> call -> new Sinfo(call).run();
      case "sacct" -> call -> new Sacct(call).run();
      case "scancel" -> call -> new Scancel(call).run();
      case "scontrol" -> call -> new Scontrol(call).run();
      default -> throw new IllegalArgumentException("nothing runs " + command);
    };
  }

  @Override
  public boolean answersAlone(ShimCall call) {
    boolean asks = call.hasAny("--version", "--help", "--usage");
    if (asks) {
      call.println(call.has("--version") ? VERSION : "Usage: " + call.declaration().usage());
    }
    return asks;
  }

  @Override
  public Complaint misuse(ShimCall call, String problem) {
    return new Complaint(
        1, problem + "\nTry \"" + call.command() + " --help\" for more information");
  }
}
