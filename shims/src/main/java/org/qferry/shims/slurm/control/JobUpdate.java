package org.qferry.shims.slurm.control;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.qferry.dialects.JobReaders;
import org.qferry.dialects.script.CommandLine;
import org.qferry.dialects.script.GivenOption;
import org.qferry.dialects.script.Reading;
import org.qferry.model.Dialect;
import org.qferry.model.Environment;
import org.qferry.model.cluster.Change;
import org.qferry.model.job.Job;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Resources;
import org.qferry.model.request.Timing;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Settings;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.call.Submitting;
import org.qferry.shims.slurm.view.SlurmIds;

/** {@code scontrol update JobId=...}. Each key is read as the sbatch option that it stands for. */
final class JobUpdate {
  private static final Map<String, String> OPTIONS = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  static {
    String pairs =
        "Account=account Comment=comment CPUsPerTask=cpus-per-task Deadline=deadline Dependency=dependency EligibleTime=begin ExcNodeList=exclude"
            + " Features=constraint Gres=gres JobName=job-name Licenses=licenses MailType=mail-type MailUser=mail-user MinCPUsNode=mincpus"
            + " MinMemoryCPU=mem-per-cpu MinMemoryNode=mem Name=job-name Nice=nice NumNodes=nodes NumTasks=ntasks Partition=partition"
            + " ReqNodeList=nodelist StartTime=begin TasksPerNode=ntasks-per-node TimeLimit=time TimeMin=time-min";
    for (String pair : pairs.split(" ")) {
      OPTIONS.put(pair.split("=")[0], "--" + pair.split("=")[1]);
    }
  }

  /** What is taken away when its option's value sets nothing: an empty list, or no limit. */
  private static final Map<String, Key<JobRequest, ?>> REMOVABLE =
      Map.of(
          "--time",
          Limits.WALLTIME,
          "--dependency",
          Timing.DEPENDENCY,
          "--constraint",
          Hosts.SELECTION);

  private JobUpdate() {}

  static void apply(List<String> assignments, ShimCall call) throws Complaint {
    Optional<String> ids = Optional.empty();
    List<GivenOption> options = new ArrayList<>();
    for (String assignment : assignments) {
      String[] sides = assignment.split("=", 2);
      if (sides.length == 2 && sides[0].matches("(?i)job(id)?")) {
        ids = Optional.of(sides[1]);
      } else if (sides[0].matches("(?i)node(name)?|partitionname")) {
        throw new Complaint(
            1,
            "qferry takes nodes and partitions from the site's files alone: edit them, and run scontrol reconfigure");
      } else if (sides.length == 2 && OPTIONS.containsKey(sides[0])) {
        Origin origin = new Origin.CommandLine(assignment);
        options.add(GivenOption.of(OPTIONS.get(sides[0]), sides[1], origin));
      } else {
        throw new Complaint(
            1, "Update of this parameter is not supported: " + assignment + "\nRequest aborted");
      }
    }
    Reading reading = read(options, call);
    Set<Key<JobRequest, ?>> removed =
        options.stream()
            .map(option -> REMOVABLE.get(option.name()))
            .filter(key -> key != null && !reading.request().has(key))
            .collect(Collectors.toSet());
    List<String> failures = new ArrayList<>();
    String list = ids.orElseThrow(() -> new Complaint(1, "No valid entity in update command"));
    Function<Job, Change> change =
        job -> new Change.Alter(keepingShape(reading.request(), job), removed);
    for (String id : SlurmIds.split(list)) {
      JobChange.attempt(id, change, call)
          .ifPresent(cause -> failures.add(cause + " for job " + id));
    }
    if (!failures.isEmpty()) {
      throw new Complaint(1, String.join("\n", failures));
    }
  }

  private static Reading read(List<GivenOption> options, ShimCall call) throws Complaint {
    Reading reading =
        JobReaders.of(Dialect.SLURM)
            .readChanges(CommandLine.of(options), call.context(Environment.EMPTY));
    if (!reading.mistakes().isEmpty()) {
      throw new Complaint(1, Submitting.explanation(reading.mistakes().get(0)));
    }
    return reading;
  }

  /** A new task count must not take the node count away. */
  private static JobRequest keepingShape(JobRequest changes, Job job) {
    if (!changes.has(Resources.CHUNKS)) {
      return changes;
    }
    Settings<Chunk> old = job.request().chunks().get(0).settings();
    Chunk shape = new Chunk(old.overlaidWith(changes.chunks().get(0).settings()));
    return changes.with(
        Resources.CHUNKS, List.of(shape), changes.origin(Resources.CHUNKS).orElseThrow());
  }
}
