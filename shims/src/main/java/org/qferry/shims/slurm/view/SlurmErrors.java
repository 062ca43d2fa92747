package org.qferry.shims.slurm.view;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.qferry.dialects.script.Mistake;
import org.qferry.model.job.Refusal;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.call.Submitting;

/** Slurm's words for what its controller refuses, and for mistakes in a request. */
public final class SlurmErrors {
  private static final String BAD_GRES = "Invalid generic resource (gres) specification";
  private static final String BAD_LICENCE = "Invalid license specification";
  private static final String BAD_NODE = "Invalid node name specified";
  private static final String BAD_ARRAY = "Invalid job array specification";
  private static final String BAD_DEPENDENCY = "Job dependency problem";
  private static final String BAD_NODE_COUNT = "Node count specification invalid";
  private static final String TOO_MANY_CPUS = "More processors requested than permitted";
  private static final String NO_GRES_PLUGIN =
      "Requested GRES option unsupported by configured SelectType plugin";
  private static final String MIXED_GRES =
      "Invalid GRES specification (with and without type identification)";
  private static final int BAD_OPTION = 255;

  private static final Map<Class<? extends Refusal>, String> PLAIN =
      Map.ofEntries(
          Map.entry(Refusal.UnknownQueue.class, "Invalid partition name specified"),
          Map.entry(
              Refusal.NoDefaultQueue.class, "No partition specified or system default partition"),
          Map.entry(
              Refusal.QueueClosed.class, "Required partition not available (inactive or drain)"),
          Map.entry(
              Refusal.QueueForbidden.class, "User's group not permitted to use this partition"),
          Map.entry(Refusal.HostOutsideQueue.class, "Requested nodes not in this partition"),
          Map.entry(Refusal.HostRequiredAndExcluded.class, BAD_NODE),
          Map.entry(Refusal.GpusOnlyPerNode.class, NO_GRES_PLUGIN),
          Map.entry(Refusal.GpusWithAndWithoutType.class, MIXED_GRES),
          Map.entry(Refusal.ArrayTooLarge.class, BAD_ARRAY),
          Map.entry(Refusal.UnknownDependency.class, BAD_DEPENDENCY),
          Map.entry(Refusal.UnknownJob.class, "Invalid job id specified"),
          Map.entry(Refusal.NotPermitted.class, "Access/permission denied"),
          Map.entry(Refusal.AlreadyStarted.class, "Job is no longer pending execution"),
          Map.entry(Refusal.AlreadyFinished.class, "Job has already finished"),
          Map.entry(Refusal.NotStarted.class, "Job is pending execution"));

  /** What slurmctld says before its verdict. */
  private static final Map<Refusal.CannotFit.Need, String> UNSATISFIED =
      Map.of(
          Refusal.CannotFit.Need.CPUS_PER_NODE, "CPU count per node can not be satisfied",
          Refusal.CannotFit.Need.MEMORY, "Memory specification can not be satisfied",
          Refusal.CannotFit.Need.DISK, "Temporary disk specification can not be satisfied",
          Refusal.CannotFit.Need.LAYOUT,
              "Socket, core and/or thread specification can not be satisfied");

  private SlurmErrors() {}

  public static Complaint error(ShimCall call, String problem) {
    return new Complaint(1, call.command() + ": error: " + problem);
  }

  /** Of an option or a variable. Absent if that is not given. */
  public static Optional<Integer> number(ShimCall call, String name, Optional<String> text)
      throws Complaint {
    if (text.isPresent() && !text.get().matches("[0-9]{1,9}")) {
      throw error(call, notANumber(text.get(), name));
    }
    return text.map(Integer::parseInt);
  }

  private static String notANumber(String text, String name) {
    return "Invalid numeric value \"" + text + "\" for " + name + ".";
  }

  public static String words(Refusal refusal) {
    if (refusal instanceof Refusal.UnknownName unknown) {
      return switch (unknown.kind()) {
        case HOST -> BAD_NODE;
        case FEATURE -> "Invalid feature specification";
        case LICENCE -> BAD_LICENCE;
        case NODE_RESOURCE -> BAD_GRES;
        case GROUP -> "Invalid group id";
      };
    } else if (refusal instanceof Refusal.CannotFit unfit) {
      return unfit.need() == Refusal.CannotFit.Need.LICENCES
          ? BAD_LICENCE
          : "Requested node configuration is not available";
    } else if (refusal instanceof Refusal.QueueTooSmall small) {
      return small.need() == Refusal.CannotFit.Need.NODES ? BAD_NODE_COUNT : TOO_MANY_CPUS;
    } else if (refusal instanceof Refusal.OutsideBounds bound) {
      return switch (bound.measure()) {
        case "walltime" -> "Requested time limit is invalid (missing or exceeds some limit)";
        case "nodes" -> BAD_NODE_COUNT;
        case "cpus" -> TOO_MANY_CPUS;
        case "memory_per_node", "memory_per_cpu" -> "Memory required by task is not available";
        default -> refusal.describe();
      };
    }
    return PLAIN.getOrDefault(refusal.getClass(), refusal.describe());
  }

  /** Of a request by sbatch, srun or salloc. */
  public static Complaint of(Refusal refusal, ShimCall call) {
    String words = words(refusal);
    // The command finds these out for itself, before it asks the controller.
    String last =
        Set.of(BAD_GRES, NO_GRES_PLUGIN, MIXED_GRES).contains(words) ? words : failed(call, words);
    String first = preamble(refusal).map(line -> line + "\n").orElse("");
    return call.complaint(1, lines(call, first + last), refusal);
  }

  /** Fails with the first mistake, if there is one. */
  public static void refuse(List<Mistake> mistakes, ShimCall call) throws Complaint {
    if (!mistakes.isEmpty()) {
      throw complaint(mistakes.get(0), call);
    }
  }

  private static Optional<String> preamble(Refusal refusal) {
    if (refusal instanceof Refusal.UnknownQueue unknown) {
      return Optional.of("invalid partition specified: " + unknown.queue());
    }
    return refusal instanceof Refusal.CannotFit unfit
        ? Optional.ofNullable(UNSATISFIED.get(unfit.need()))
        : Optional.empty();
  }

  private static String lines(ShimCall call, String lines) {
    return lines.lines().map(line -> call.command() + ": error: " + line).collect(joining("\n"));
  }

  private static Complaint complaint(Mistake mistake, ShimCall call) {
    String value = mistake.value();
    Function<String, Complaint> ofJob = text -> call.complaint(1, lines(call, text), mistake);
    Function<String, Complaint> ofOption =
        text -> call.complaint(BAD_OPTION, lines(call, text), mistake);
    return switch (mistake.kind()) {
      case UNKNOWN_OPTION, MISSING_VALUE ->
          call.complaint(BAD_OPTION, call.misuse(mistake).text(), mistake);
      case STRAY_WORD -> ofOption.apply("Invalid directive found in batch script: " + value);
      case EMPTY_SCRIPT ->
          ofJob.apply(
              value.isEmpty()
                  ? "Batch script is empty!"
                  : "Batch script contains only whitespace!");
      case NO_INTERPRETER ->
          ofJob.apply(
              "This does not look like a batch script.  The first\nline must start with #! followed by the path to an interpreter.\nFor instance: #!/bin/sh");
      case BAD_ARRAY -> ofJob.apply(failed(call, BAD_ARRAY));
      case BAD_DEPENDENCY -> ofJob.apply(failed(call, BAD_DEPENDENCY));
      case BAD_RANGE ->
          ofOption.apply(
              "Maximum node count %2$s is less than minimum node count %1$s"
                  .formatted((Object[]) (value + "-").split("-", -1)));
      case BAD_VALUE ->
          switch (mistake.option()) {
            case "--ntasks", "--cpus-per-task", "--ntasks-per-node" ->
                ofJob.apply(notANumber(value, mistake.option()));
            case "--hint" ->
                ofJob.apply("unrecognized --hint argument \"" + value + "\", see --hint=help");
            case "--gres" -> ofJob.apply(BAD_GRES);
            case "--constraint" -> ofJob.apply(failed(call, "Invalid feature specification"));
            default -> ofOption.apply("Invalid " + mistake.option() + " specification");
          };
      case CONFLICT -> conflict(mistake, call, ofJob);
      default -> new Complaint(BAD_OPTION, Submitting.explanation(mistake));
    };
  }

  private static Complaint conflict(
      Mistake mistake, ShimCall call, Function<String, Complaint> error) {
    if (mistake.option().startsWith("--mem")) {
      String words = ": fatal: --mem, --mem-per-cpu, and --mem-per-gpu are mutually exclusive.";
      return call.complaint(1, call.command() + words, mistake);
    } else if (mistake.option().equals("--wrap")) {
      return error.apply("Script arguments not permitted with --wrap option");
    } else if (mistake.resource().equals("--nodelist")) {
      return error.apply("invalid number of nodes (-N " + mistake.value() + ")");
    } else if (mistake.resource().equals("type")) {
      return error.apply(MIXED_GRES);
    }
    return mistake.option().contains("gpu")
        ? error.apply(BAD_GRES)
        : new Complaint(1, Submitting.explanation(mistake));
  }

  private static String failed(ShimCall call, String words) {
    return switch (call.command()) {
      case "srun" -> "Unable to allocate resources: " + words;
      case "salloc" -> "Job submit/allocate failed: " + words;
      default -> "Batch job submission failed: " + words;
    };
  }
}
