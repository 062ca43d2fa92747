package org.qferry.shims.slurm.view;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import org.qferry.dialects.script.Mistake;
import org.qferry.model.job.Refusal;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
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
  public static Complaint of(Refusal refusal, Invocation call) {

    String words = words(refusal);
    // The command finds these out for itself, before it asks the controller.
    String last =
        Set.of(BAD_GRES, NO_GRES_PLUGIN, MIXED_GRES).contains(words)
            ? error(call, words)
            : failed(call, words);
    return Submitting.complaint(
        call,
        1,
        preamble(refusal).map(line -> error(call, line) + "\n").orElse("") + last,
        refusal);
  }

  /** Fails with the first mistake, if there is one. */
  public static void refuse(List<Mistake> mistakes, Invocation call) throws Complaint {
    if (!mistakes.isEmpty()) {
      throw of(mistakes.get(0), call);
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

  private static Complaint of(Mistake mistake, Invocation call) {
    String option = mistake.option();
    BiFunction<Integer, String, Complaint> saying =
        (status, text) -> Submitting.complaint(call, status, text, mistake);
    return switch (mistake.kind()) {
      case UNKNOWN_OPTION ->
          saying.apply(BAD_OPTION, Usage.WORDING.unknown(call.command(), option).text());
      case MISSING_VALUE ->
          saying.apply(BAD_OPTION, Usage.WORDING.lacksValue(call.command(), option).text());
      case STRAY_WORD ->
          saying.apply(
              BAD_OPTION,
              error(call, "Invalid directive found in batch script: " + mistake.value()));
      case EMPTY_SCRIPT ->
          saying.apply(
              1,
              error(
                  call,
                  mistake.value().isEmpty()
                      ? "Batch script is empty!"
                      : "Batch script contains only whitespace!"));
      case NO_INTERPRETER ->
          saying.apply(
              1,
              error(
                  call,
                  "This does not look like a batch script.  The first\nline must start with #! followed by the path to an interpreter.\nFor instance: #!/bin/sh"));
      case BAD_ARRAY -> saying.apply(1, failed(call, BAD_ARRAY));
      case BAD_DEPENDENCY -> saying.apply(1, failed(call, BAD_DEPENDENCY));
      case BAD_RANGE ->
          saying.apply(
              BAD_OPTION,
              error(
                  call,
                  "Maximum node count %2$s is less than minimum node count %1$s"
                      .formatted((Object[]) (mistake.value() + "-").split("-", -1))));
      case BAD_VALUE -> badValue(mistake, call, saying);
      case CONFLICT -> conflict(mistake, call, saying);
      default -> new Complaint(BAD_OPTION, Submitting.explanation(mistake));
    };
  }

  private static Complaint badValue(
      Mistake mistake, Invocation call, BiFunction<Integer, String, Complaint> saying) {
    return switch (mistake.option()) {
      case "--ntasks", "--cpus-per-task", "--ntasks-per-node" ->
          saying.apply(
              1,
              error(
                  call,
                  "Invalid numeric value \""
                      + mistake.value()
                      + "\" for "
                      + mistake.option()
                      + "."));
      case "--hint" ->
          saying.apply(
              1,
              error(
                  call,
                  "unrecognized --hint argument \"" + mistake.value() + "\", see --hint=help"));
      case "--gres" -> saying.apply(1, error(call, BAD_GRES));
      case "--constraint" -> saying.apply(1, failed(call, "Invalid feature specification"));
      default ->
          saying.apply(BAD_OPTION, error(call, "Invalid " + mistake.option() + " specification"));
    };
  }

  private static Complaint conflict(
      Mistake mistake, Invocation call, BiFunction<Integer, String, Complaint> saying) {
    if (mistake.option().startsWith("--mem")) {
      return saying.apply(
          1,
          call.command()
              + ": fatal: --mem, --mem-per-cpu, and --mem-per-gpu are mutually exclusive.");
    } else if (mistake.option().equals("--wrap")) {
      return saying.apply(1, error(call, "Script arguments not permitted with --wrap option"));
    } else if (mistake.resource().equals("--nodelist")) {
      return saying.apply(1, error(call, "invalid number of nodes (-N " + mistake.value() + ")"));
    } else if (mistake.resource().equals("type")) {
      return saying.apply(1, error(call, MIXED_GRES));
    }
    return mistake.option().contains("gpu")
        ? saying.apply(1, error(call, BAD_GRES))
        : new Complaint(1, Submitting.explanation(mistake));
  }

  private static String error(Invocation call, String lines) {
    return lines.lines().map(line -> call.command() + ": error: " + line).collect(joining("\n"));
  }

  private static String failed(Invocation call, String words) {
    String what =
        switch (call.command()) {
          case "srun" -> "Unable to allocate resources";
          case "salloc" -> "Job submit/allocate failed";
          default -> "Batch job submission failed";
        };
    return error(call, what + ": " + words);
  }
}
