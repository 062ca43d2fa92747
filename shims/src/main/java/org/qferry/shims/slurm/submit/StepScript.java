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
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.call.Submitting;
import org.qferry.shims.text.Attributes;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.text.Text;

/** Writes the bash that starts a step's tasks. See {@code step.sh}. */
final class StepScript {
  private static final String FIXED_PART = ShellScript.resource(StepScript.class, "step.sh");
  private static final Pattern GAP = Pattern.compile("%([0-9]{0,2})([%AabJjNnrstux])");

  private record Task(int node, Allocation.Share share, int onNode) {}

  private StepScript() {}

  static List<Bytes> command(Job job, Steps.Step step, JobRequest options, ShimCall call) {
    List<Task> tasks =
        tasks(step, options.get(Layout.OVER_NODES).equals(Optional.of(Layout.Distribution.CYCLIC)));
    BiFunction<String, Integer, String> file =
        (option, rank) ->
            call.value(option)
                .map(pattern -> path(pattern, job, step.id, rank, tasks.get(rank)))
                .orElse("");
    ShellScript script =
        new ShellScript()
            .set("label", call.has("--label"))
            .set(
                "kill_on_bad_exit",
                call.value("--kill-on-bad-exit").filter(value -> !value.equals("0")).isPresent())
            .set("input", call.has("--pty") ? "0" : call.value("--input").orElse("all"))
            .set("append", call.value("--open-mode").orElse("").startsWith("a"))
            .set(
                "directory",
                call.options().last("--chdir").flatMap(GivenOption::value).orElse(Bytes.EMPTY))
            .setArray("variables", variables(step, options, call).entries().stream());
    // Linux takes at most 128 KB in one argument, so each task's facts are arguments of their own.
    List<Bytes> command = Submitting.bash(script.code(FIXED_PART), call.command());
    command.add(Bytes.of(Integer.toString(tasks.size())));
    for (int rank = 0; rank < tasks.size(); rank++) {
      Task task = tasks.get(rank);
      String gpus =
          step.gpus.getOrDefault(task.share().node(), List.of()).stream()
              .map(Object::toString)
              .collect(joining(","));
      Stream.of(
              task.share().node(),
              task.node(),
              task.onNode(),
              gpus,
              file.apply("--output", rank),
              file.apply("--error", rank))
          .forEach(fact -> command.add(Bytes.of(fact.toString())));
    }
    command.addAll(call.options().operands());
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

  private static Environment variables(Steps.Step step, JobRequest options, ShimCall call) {
    int count = step.tasks.values().stream().mapToInt(Integer::intValue).sum();
    String perNode = SlurmVariables.runLengths(List.copyOf(step.tasks.values()));
    List<String> nodes = step.tasks.keySet().stream().map(Allocation.Share::node).toList();
    Attributes variables =
        new Attributes()
            .put("SLURM_STEP_ID", step.id)
            .put("SLURM_STEPID", step.id)
            .put("SLURM_STEP_NUM_TASKS", count)
            .put("SLURM_STEP_NUM_NODES", nodes.size())
            .put("SLURM_STEP_TASKS_PER_NODE", perNode)
            .put("SLURM_STEP_NODELIST", HostLists.compress(nodes))
            .put("SLURM_CPUS_PER_TASK", options.chunks().get(0).get(Chunk.CPUS_PER_TASK));
    if (!call.has("--preserve-env")) {
      variables.put("SLURM_NTASKS", count).put("SLURM_NPROCS", count);
      variables.put("SLURM_NNODES", nodes.size()).put("SLURM_TASKS_PER_NODE", perNode);
    }
    return Environment.of(new TreeMap<>(variables.map()));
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
              boolean padded = value instanceof Number && !gap.group(1).isEmpty();
              return Matcher.quoteReplacement(
                  padded
                      ? Text.right(value, Integer.parseInt(gap.group(1))).replace(' ', '0')
                      : value.toString());
            });
  }
}
