package org.qferry.scripted;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.qferry.model.Bytes;
import org.qferry.model.Environment;

/** Does slurmd's part: really runs the scripts that sbatch was given, and signals them. */
final class ScriptedJobs {
  private final Path folder;
  private final Map<String, SlurmCall> submissions = new ConcurrentHashMap<>();
  private final Map<String, Started> started = new ConcurrentHashMap<>();

  /**
   * @param names what scancel and scontrol may call it
   */
  private record Started(List<String> names, Process process) {}

  ScriptedJobs(Path folder) {
    this.folder = folder;
  }

  /** What follows from an order that Slurm has taken. */
  void obey(SlurmCall order, String answer) throws IOException, InterruptedException {
    List<String> words = order.words();
    if (order.program().equals("sbatch")) {
      submissions.put(answer.replaceAll("\\D", ""), order);
    } else if (order.program().equals("scancel")
        || words.contains("requeue")
        || words.contains("requeuehold")) {
      for (Started job : started.values()) {
        if (job.names().contains(words.get(words.size() - 1))) {
          boolean onlySteps = order.option("--signal").isPresent() && !words.contains("--full");
          if (words.contains("--batch") || !onlySteps) {
            signal(
                job.process(), order.option("--signal").orElse("TERM"), !words.contains("--batch"));
          }
        }
      }
    }
  }

  /**
   * @param variables those that Slurm gave the job
   */
  void start(String id, Environment variables) throws IOException {
    String number = variables.get("SLURM_ARRAY_JOB_ID").orElse(id);
    SlurmCall sbatch = submissions.get(number);
    Path script =
        Files.write(Files.createTempFile(folder, "job" + id + ".", ""), sbatch.script().toArray());
    List<String> command = new ArrayList<>(List.of("/usr/bin/env", "-i", "--default-signal"));
    sbatch.environment().overlaidWith(variables).entries().stream()
        .map(Bytes::text)
        .forEach(command::add);
    command.add("/usr/bin/setsid");
    command.addAll(
        List.of(sbatch.script().text().lines().findFirst().orElseThrow().substring(2).split(" ")));
    command.add(script.toString());
    Process process =
        new ProcessBuilder(command)
            .directory(sbatch.directory().resolve(sbatch.option("--chdir").orElse(".")).toFile())
            .redirectInput(new File("/dev/null"))
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start();
    String element = number + "_" + variables.get("SLURM_ARRAY_TASK_ID").orElse("");
    started.put(id, new Started(List.of(id, number, element), process));
  }

  void awaitEnd(String id) throws InterruptedException {
    started.get(id).process().waitFor();
  }

  /** Cancels those that still run, and lets them tidy up. */
  void endAll() throws IOException, InterruptedException {
    for (Started job : started.values()) {
      signal(job.process(), "TERM", true);
    }
    for (Started job : started.values()) {
      job.process().waitFor();
    }
  }

  private static void signal(Process script, String signal, boolean descendantsToo)
      throws IOException, InterruptedException {
    if (script.isAlive()) {
      List<String> kill =
          new ArrayList<>(List.of("/bin/bash", "-c", "kill -\"$0\" \"$@\"", signal));
      Stream.concat(
              Stream.of(script.toHandle()), descendantsToo ? script.descendants() : Stream.empty())
          .forEach(process -> kill.add(Long.toString(process.pid())));
      new ProcessBuilder(kill).start().waitFor();
    }
  }
}
