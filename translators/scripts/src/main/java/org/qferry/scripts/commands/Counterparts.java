package org.qferry.scripts.commands;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Every old command that a script may call, and where to look in Slurm. */
public final class Counterparts {
  public static final Map<String, String> BY_NAME = all();

  private Counterparts() {}

  private static Map<String, String> all() {
    // Launchers that are whole scripts, and commands that qferry has no stand-in for.
    Map<String, String> all = new HashMap<>(Map.of("msub", "sbatch", "mpirun.lsf", "mpirun"));
    List.of("pbsdsh", "blaunch", "aprun", "jsrun").forEach(name -> all.put(name, "srun"));
    Stream.of(TorqueCommands.ALL, MauiCommands.ALL, LsfCommands.ALL)
        .flatMap(List::stream)
        .forEach(command -> all.put(command.name(), command.counterpart()));
    return Map.copyOf(all);
  }
}
