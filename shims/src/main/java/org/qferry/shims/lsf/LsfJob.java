package org.qferry.shims.lsf;

import static java.util.stream.Collectors.joining;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.qferry.model.job.Allocation;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.WaitReason;
import org.qferry.model.request.Labels;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.text.Text;

/** A job as Openlava shows it. */
record LsfJob(Job job) {
  String status() {
    if (job.isWaiting()) {
      return job.holds().isEmpty() ? "PEND" : "PSUSP";
    } else if (job.isRunning()) {
      return JobFacts.isIn(job, JobState.Phase.SUSPENDED) ? "USUSP" : "RUN";
    }
    return job.ending().orElseThrow().succeeded() ? "DONE" : "EXIT";
  }

  String name() {
    OptionalInt index = job.id().index();
    return JobFacts.name(job) + (index.isPresent() ? "[" + index.getAsInt() + "]" : "");
  }

  String project() {
    return Text.plain(job.request().get(Labels.ACCOUNT).orElse("default"));
  }

  String command() {
    return Text.plain(job.request().attribute("command").orElse(job.request().name()));
  }

  String fromHost() {
    return job.submission().submitter().host();
  }

  /** A host for each slot. */
  List<String> slots() {
    return shares()
        .flatMap(share -> Collections.nCopies(share.tasks(), share.node()).stream())
        .toList();
  }

  /** {@code 2*n01:n02}. */
  String countedHosts() {
    return shares()
        .map(share -> (share.tasks() > 1 ? share.tasks() + "*" : "") + share.node())
        .collect(joining(":"));
  }

  private Stream<Allocation.Share> shares() {
    return job.run().stream().flatMap(run -> run.allocation().nodes().stream());
  }

  Optional<Integer> exitCode() {
    return job.ending()
        .flatMap(Ending::exit)
        .map(Ending.Exit::shellStatus)
        .filter(code -> code != 0);
  }

  /** Why it is pending or suspended. */
  Optional<String> reason() {
    if (JobFacts.isIn(job, JobState.Phase.SUSPENDED)) {
      return Optional.of("The job was suspended by user");
    }
    return JobFacts.waitReason(job)
        .map(
            reason ->
                job.holds().isEmpty()
                    ? words(reason)
                    : "The job was suspended by the user while pending");
  }

  private static String words(WaitReason reason) {
    if (reason instanceof WaitReason.BeforeBeginTime) {
      return "The job has a specified start time";
    } else if (reason instanceof WaitReason.OnDependency) {
      return "Job dependency condition not satisfied";
    } else if (reason instanceof WaitReason.DependencyUnmeetable) {
      return "Dependency condition invalid or never satisfied";
    } else if (reason instanceof WaitReason.ArrayLimit) {
      return "The job array has reached its running element limit";
    } else if (reason instanceof WaitReason.QueueStopped) {
      return "The queue is inactivated by the administrator";
    } else if (reason instanceof WaitReason.CountedInUse counted) {
      return reserving(counted.resource());
    } else if (reason instanceof WaitReason.NodesUnavailable) {
      return "Closed by LSF administrator";
    } else if (reason instanceof WaitReason.NeverFits
        || reason instanceof WaitReason.OutsideQueueLimit) {
      return "Job's resource requirements not satisfied";
    } else if (reason instanceof WaitReason.BehindOthers) {
      return "Job slot limit reached";
    } else if (reason instanceof WaitReason.InUse inUse) {
      return switch (inUse.shortage()) {
        case CPUS -> "Job slot limit reached";
        case MEMORY -> reserving("mem");
        case GPUS -> reserving("gpu");
        case IDLE_NODES -> "Job's requirement for exclusive execution not satisfied";
        case NODES_HELD_EXCLUSIVELY -> "Running an exclusive job";
      };
    }
    return "New job is waiting for scheduling";
  }

  private static String reserving(String resource) {
    return "Job's requirements for reserving resource (" + resource + ") not satisfied";
  }
}
