package org.qferry.shims.slurm.submit;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.qferry.dialects.script.CommandLine;
import org.qferry.dialects.script.Context;
import org.qferry.dialects.script.GivenOption;
import org.qferry.dialects.script.KnownOption;
import org.qferry.dialects.script.Reading;
import org.qferry.dialects.script.ScriptCode;
import org.qferry.model.Bytes;
import org.qferry.model.Environment;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.source.Origin;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.Submitting;
import org.qferry.shims.slurm.view.SlurmErrors;
import org.qferry.shims.slurm.view.Usage;
import org.qferry.shims.text.OptionTable;

/**
 * The arguments of srun or salloc: the command's own options, those that it shares with sbatch, and
 * the program to run.
 *
 * @param own by long name; a flag's value is empty
 */
record RunLine(Map<String, String> own, CommandLine shared, List<Bytes> program) {
  /** The variables that stand for options, after SLURM_ for srun or SALLOC_ for salloc. */
  private static final Map<String, String> VARIABLES =
      Map.of(
          "ACCOUNT",
          "--account",
          "CONSTRAINT",
          "--constraint",
          "GRES",
          "--gres",
          "PARTITION",
          "--partition",
          "QOS",
          "--qos",
          "TIMELIMIT",
          "--time");

  /**
   * @param ownOptions written like {@code --label|-l}, with {@code =} if it takes a value. One that
   *     does not may still have a value glued on, as {@code --immediate=5} does.
   */
  static RunLine parse(Invocation call, String ownOptions) throws Complaint {
    Map<String, String> rows = new HashMap<>();
    Stream.of(ownOptions.split(" "))
        .forEach(
            row ->
                Stream.of(row.replace("=", "").split("\\|"))
                    .forEach(spelling -> rows.put(spelling, row)));
    Map<String, String> own = new HashMap<>();
    List<Bytes> shared = new ArrayList<>();
    Deque<Bytes> words = new ArrayDeque<>(call.arguments());
    while (!words.isEmpty() && words.getFirst().raw().matches("(?s)-.+")) {
      Bytes word = words.pop();
      if (word.raw().equals("--")) {
        break;
      }
      boolean isLong = word.raw().startsWith("--");
      String spelling = isLong ? word.text().split("=", 2)[0] : word.text().substring(0, 2);
      String glued = word.text().substring(spelling.length()).replaceFirst(isLong ? "^=" : "^", "");
      String row = rows.get(spelling);
      if (row == null) {
        shared.add(word);
        if (!words.isEmpty()
            && Sbatch.READER.parse(List.of(word)).mistakes().stream()
                .anyMatch(mistake -> mistake.kind() == ScriptCode.MISSING_VALUE)) {
          shared.add(words.pop());
        }
        continue;
      } else if (row.endsWith("=") && word.text().equals(spelling)) {
        glued =
            Optional.ofNullable(words.poll())
                .orElseThrow(() -> Usage.WORDING.lacksValue(call.command(), spelling))
                .text();
      } else if (!row.endsWith("=") && !isLong && glued.matches("[A-Za-z].*")) {
        words.push(Bytes.of("-" + glued));
        glued = "";
      }
      own.put(row.split("[|=]")[0], glued);
    }
    CommandLine line = Sbatch.READER.parse(shared);
    SlurmErrors.refuse(line.mistakes(), call);
    return new RunLine(own, line, List.copyOf(words));
  }

  /** Only the command's own; the rest are sbatch's. */
  static List<KnownOption> options(String ownOptions) {
    return new OptionTable(Usage.WORDING, ownOptions, "").options();
  }

  boolean has(String name) {
    return own.containsKey(name);
  }

  Optional<String> value(String name) {
    return Optional.ofNullable(own.get(name));
  }

  /** Only what the options say. */
  Reading readOptions(Invocation call, Cluster cluster) throws Complaint {
    Reading reading =
        Sbatch.READER.readChanges(shared, Submitting.context(call, cluster, Environment.EMPTY));
    SlurmErrors.refuse(reading.mistakes(), call);
    return reading;
  }

  /** A whole request, with the variables that start with {@code prefix} standing for options. */
  Reading readRequest(Invocation call, Cluster cluster, String prefix) throws Complaint {
    List<GivenOption> options = new ArrayList<>();
    new TreeMap<>(VARIABLES)
        .forEach(
            (name, option) ->
                call.environment()
                    .bytes(prefix + name)
                    .filter(value -> !shared.has(option))
                    .ifPresent(
                        value ->
                            options.add(
                                new GivenOption(
                                    option,
                                    Optional.of(value),
                                    new Origin.Variable(prefix + name)))));
    options.addAll(shared.options());
    // SBATCH_ variables are for sbatch alone.
    Context context =
        Submitting.context(call, cluster, call.environment().keeping("SLURM_HINT"::equals));
    Reading reading =
        Sbatch.READER.read(
            new CommandLine(options, List.of(), List.of()), Optional.empty(), context);
    SlurmErrors.refuse(reading.mistakes(), call);
    Optional<String> batchOnly =
        Stream.of("--array", "--wrap", "--parsable", "--wait").filter(shared::has).findFirst();
    if (batchOnly.isPresent()) {
      throw Usage.WORDING.unknown(call.command(), batchOnly.get());
    }
    return reading;
  }
}
