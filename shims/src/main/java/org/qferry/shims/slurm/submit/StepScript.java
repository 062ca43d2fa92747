package org.qferry.shims.slurm.submit;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.dialects.script.GivenOption;
import org.qferry.dialects.shell.ShellScript;
import org.qferry.dialects.slurm.SlurmVariables;
import org.qferry.grammars.hostlist.HostLists;
import org.qferry.model.Bytes;
import org.qferry.model.Environment;
import org.qferry.model.job.Allocation;
import org.qferry.model.job.Job;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Layout;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.text.Text;

/** Writes the bash that starts a step's tasks. See {@code step.sh}. */
final class StepScript {
  private static final String FIXED_PART = ShellScript.resource(StepScript.class, "step.sh");
  private static final Pattern GAP = Pattern.compile("%([0-9]{0,2})([%AabJjNnrstux])");

  private record Task(int node, Allocation.Share share, int onNode) {}

  private StepScript() {}

  static List<Bytes> command(
      Job job, Steps.Step step, RunLine line, JobRequest options, Invocation call) {
    List<Task> tasks =
        tasks(step, options.get(Layout.OVER_NODES).equals(Optional.of(Layout.Distribution.CYCLIC)));
    BiFunction<String, Integer, String> file =
        (option, rank) ->
            line.value(option)
                .map(pattern -> path(pattern, job, step.id, rank, tasks.get(rank)))
                .orElse("");
    ShellScript script =
        new ShellScript()
            .set("label", line.has("--label"))
            .set(
                "kill_on_bad_exit",
                line.value("--kill-on-bad-exit").filter(value -> !value.equals("0")).isPresent())
            .set("input", line.has("--pty") ? "0" : line.value("--input").orElse("all"))
            .set(
                "append",
                line.shared()
                    .last("--open-mode")
                    .filter(mode -> mode.text().startsWith("a"))
                    .isPresent())
            .set(
                "directory",
                line.shared().last("--chdir").flatMap(GivenOption::value).orElse(Bytes.EMPTY))
            .setArray("variables", variables(step, line, options).entries().stream());
    // Linux takes at most 128 KB in one argument, so each task's facts are arguments of their own.
    List<Bytes> command =
        new ArrayList<>(
            List.of(
                Bytes.of("/bin/bash"),
                Bytes.of("-pc"),
                script.code(FIXED_PART).toBytes(),
                Bytes.of(call.command()),
                Bytes.of(Integer.toString(tasks.size()))));
    for (int rank = 0; rank < tasks.size(); rank++) {
      Task task = tasks.get(rank);
      String gpus = task.share().gpus().stream().map(Object::toString).collect(joining(","));
      Stream.of(
              task.share().node(),
              task.node(),
              task.onNode(),
              gpus,
              file.apply("--output", rank),
              file.apply("--error", rank))
          .forEach(fact -> command.add(Bytes.of(fact.toString())));
    }
    command.addAll(line.program());
    return command;
  }

  /** In the order of their ranks. */
  private static List<Task> tasks(Steps.Step step, boolean cyclic) {
    List<Task> tasks = new ArrayList<>();
    int node = 0;
    for (Map.Entry<Allocation.Share, Integer> share : step.tasks.entrySet()) {
      for (int onNode = 0; onNode < share.getValue(); onNode++) {
        tasks.add(new Task(node, share.getKey(), onNode));
      }
      node++;
    }
    return cyclic ? tasks.stream().sorted(Comparator.comparingInt(Task::onNode)).toList() : tasks;
  }

  private static Environment variables(Steps.Step step, RunLine line, JobRequest options) {
    String count = Integer.toString(step.tasks.values().stream().mapToInt(Integer::intValue).sum());
    String nodes = Integer.toString(step.tasks.size());
    String perNode = SlurmVariables.runLengths(List.copyOf(step.tasks.values()));
    Map<String, String> variables = new TreeMap<>();
    variables.putAll(
        Map.of(
            "SLURM_STEP_ID",
            Integer.toString(step.id),
            "SLURM_STEPID",
            Integer.toString(step.id),
            "SLURM_STEP_NUM_TASKS",
            count,
            "SLURM_STEP_NUM_NODES",
            nodes,
            "SLURM_STEP_TASKS_PER_NODE",
            perNode,
            "SLURM_STEP_NODELIST",
            HostLists.compress(step.tasks.keySet().stream().map(Allocation.Share::node).toList())));
    if (!line.has("--preserve-env")) {
      variables.putAll(
          Map.of(
              "SLURM_NTASKS",
              count,
              "SLURM_NPROCS",
              count,
              "SLURM_NNODES",
              nodes,
              "SLURM_TASKS_PER_NODE",
              perNode));
    }
    options
        .chunks()
        .get(0)
        .get(Chunk.CPUS_PER_TASK)
        .ifPresent(cpus -> variables.put("SLURM_CPUS_PER_TASK", cpus.toString()));
    return Environment.of(variables);
  }

  private static String path(String pattern, Job job, int step, int rank, Task task) {
    if (pattern.equalsIgnoreCase("none")) {
      return "/dev/null";
    }
    return GAP.matcher(pattern)
        .replaceAll(
            gap -> {
              Object value =
                  switch (gap.group(2)) {
                    case "A" -> job.id().number();
                    case "a" -> job.id().index().orElse(0);
                    case "b" -> job.id().index().orElse(0) % 10;
                    case "r" -> job.starts() - 1;
                    case "J" -> JobFacts.ownNumber(job) + "." + step;
                    case "j" -> JobFacts.ownNumber(job);
                    case "N" -> task.share().node();
                    case "n" -> task.node();
                    case "s" -> step;
                    case "t" -> rank;
                    case "u" -> job.owner().user();
                    case "x" -> job.request().name();
                    default -> "%";
                  };
              int width =
                  value instanceof Number && !gap.group(1).isEmpty()
                      ? Integer.parseInt(gap.group(1))
                      : 0;
              return Matcher.quoteReplacement(
                  value instanceof Number
                      ? Text.right(value, width).replace(' ', '0')
                      : value.toString());
            });
  }
}
