package org.qferry.shims.lsf.list;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.qferry.dialects.Profiles;
import org.qferry.dialects.profile.Trait;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Job;
import org.qferry.model.job.RefusedException;
import org.qferry.model.request.Launch;
import org.qferry.model.request.value.OutputFile;
import org.qferry.shims.call.Checkpoint;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.lsf.view.JobSelection;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.lsf.view.LsfErrors;

/** {@code bpeek}: what a running job has written so far. */
public record Bpeek(ShimCall call) {

  private static final Duration POLL_INTERVAL = Duration.ofMillis(200);

  public int run() throws Complaint, IOException, InterruptedException {
    Optional<Checkpoint> resumed = call.invocation().resumedAt();
    List<Job> jobs =
        resumed.isEmpty() ? List.of(chosen()) : call.cluster().jobs(resumed.get().job());
    for (Job job : jobs) {
      try {
        if (resumed.isEmpty()) {
          peek(job);
        } else if (job.run().isPresent() && job.starts() == resumed.get().progress()) {
          // Otherwise, the run that was being followed is over by now.
          try (Cluster.Follower output = call.cluster().watch(call.caller(), job)) {
            follow(job, output);
          }
        }
      } catch (RefusedException e) {
        throw Lsf.failure("Job <" + job.id() + ">: " + LsfErrors.words(e.refusal()));
      }
    }
    return 0;
  }

  private void peek(Job job) throws Complaint, IOException, InterruptedException, RefusedException {
    if (job.isWaiting()) {
      throw Lsf.failure("Job <" + job.id() + "> : Not yet started.");
    } else if (!call.owns(job) && !call.caller().isRoot()) {
      throw Lsf.failure("Job <" + job.id() + ">: " + LsfErrors.DENIED);
    } else if (job.request().has(Launch.INTERACTIVE)) {
      throw Lsf.failure("Job <" + job.id() + "> : Cannot bpeek an interactive job.");
    } else if (!Profiles.of(job.request()).has(Trait.SPOOLS_OUTPUT)) {
      String cause = "It was sent by sbatch, so it writes straight to its output file.";
      throw Lsf.failure("Job <" + job.id() + "> : " + cause);
    }

    try (Cluster.Follower output = call.cluster().watch(call.caller(), job);
        Cluster.Follower errors = call.cluster().watch(call.caller(), job)) {
      if (job.request().get(Launch.STDOUT).filter(OutputFile::isDiscarded).isEmpty()) {
        call.println("<< output from stdout >>");
      }
      if (call.has("-f")) {
        follow(job, output);
      } else {
        output.copyTo(call.out(), OutputStream.nullOutputStream());
        if (job.request().get(Launch.STDERR).filter(file -> !file.isDiscarded()).isPresent()) {
          call.println("\n<< output from stderr >>");
          errors.copyTo(OutputStream.nullOutputStream(), call.out());
        }
      }
    }
  }

  /** With no id, the caller's newest job that passes the filters. */
  private Job chosen() throws Complaint {
    JobSelection choice = new JobSelection(call, call.operands());
    if (choice.ids().size() > 1) {
      throw call.misuse("");
    } else if (choice.ids().isEmpty()) {
      return choice.unfinished().stream()
          .reduce((older, newer) -> newer)
          .orElseThrow(() -> choice.nothingFound("unfinished "));
    }
    String id = choice.ids().get(0);
    return choice.named(id).stream()
        .filter(job -> !job.isFinished())
        .min(Comparator.comparing(Job::isWaiting))
        .orElseThrow(() -> Lsf.failure(JobSelection.notFound(id)));
  }

  private void follow(Job job, Cluster.Follower output) throws IOException, InterruptedException {
    Predicate<List<Job>> isOver =
        jobs -> jobs.stream().noneMatch(now -> now.isRunning() && now.starts() == job.starts());
    boolean over = false;
    call.invocation().checkpoint(new Checkpoint(job.id(), job.starts()));
    output.copyTo(call.out(), call.err());
    while (!over && call.invocation().isListening()) {
      over = isOver.test(call.cluster().await(job.id(), isOver, POLL_INTERVAL));
      output.copyTo(call.out(), call.err());
    }
  }
}
