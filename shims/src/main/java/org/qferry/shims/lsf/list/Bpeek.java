package org.qferry.shims.lsf.list;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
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
import org.qferry.shims.call.Checkpoint;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Shim;
import org.qferry.shims.lsf.view.JobChoice;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.lsf.view.LsfCall;
import org.qferry.shims.lsf.view.LsfCommand;
import org.qferry.shims.lsf.view.Refusals;

/** {@code bpeek}: what a running job has written so far. */
public final class Bpeek {
  public static final Shim COMMAND =
      new LsfCommand("-f -J= -m= -q=", "", "[JOBID | \"JOBID[INDEX]\"]", Bpeek::run);

  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(200);

  private Bpeek() {}

  private static int run(LsfCall asked) throws Complaint, IOException, InterruptedException {
    Optional<Checkpoint> resumed = asked.call().resumedAt();
    if (resumed.isPresent()) {
      return resume(asked, resumed.get());
    }
    Job job = chosen(asked);
    if (!job.belongsTo(asked.call().caller()) && !asked.call().caller().isRoot()) {
      throw Lsf.failure("Job <" + job.id() + ">: " + Refusals.DENIED);
    } else if (job.isWaiting()) {
      throw Lsf.failure("Job <" + job.id() + "> : Not yet started.");
    } else if (job.request().has(Launch.INTERACTIVE)) {
      throw Lsf.failure("Job <" + job.id() + "> : Cannot bpeek an interactive job.");
    } else if (!Profiles.of(job.request()).has(Trait.SPOOLS_OUTPUT)) {
      throw Lsf.failure(
          "Job <"
              + job.id()
              + "> : It was sent by sbatch, so it writes straight to its output file.");
    }
    PrintStream out = asked.out();
    try (Cluster.Follower output = asked.cluster().watch(asked.call().caller(), job);
        Cluster.Follower errors = asked.cluster().watch(asked.call().caller(), job)) {
      out.println("<< output from stdout >>");
      if (asked.has("-f")) {
        follow(asked, job, output);
      } else {
        output.copyTo(out, OutputStream.nullOutputStream());
        if (job.request().has(Launch.STDERR)) {
          out.println("\n<< output from stderr >>");
          errors.copyTo(OutputStream.nullOutputStream(), out);
        }
      }
    } catch (RefusedException e) {
      throw Lsf.failure("Job <" + job.id() + ">: " + Refusals.words(e.refusal()));
    }
    return 0;
  }

  /** The run that was being followed may be over by now. */
  private static int resume(LsfCall asked, Checkpoint point)
      throws Complaint, IOException, InterruptedException {
    for (Job job : asked.cluster().jobs(point.job())) {
      if (job.run().isPresent() && job.starts() == point.progress()) {
        try (Cluster.Follower output = asked.cluster().watch(asked.call().caller(), job)) {
          follow(asked, job, output);
        } catch (RefusedException e) {
          throw Lsf.failure("Job <" + job.id() + ">: " + Refusals.words(e.refusal()));
        }
      }
    }
    return 0;
  }

  /** With no id, the caller's newest job that passes the filters. */
  private static Job chosen(LsfCall asked) throws Complaint {
    JobChoice choice = new JobChoice(asked, asked.operands());
    if (choice.ids().size() > 1) {
      throw asked.misuse();
    } else if (choice.ids().isEmpty()) {
      return choice.unfinished().stream()
          .reduce((older, newer) -> newer)
          .orElseThrow(() -> choice.nothingFound("unfinished "));
    }
    String id = choice.ids().get(0);
    return choice.named(id).stream()
        .filter(job -> !job.isFinished())
        .min(Comparator.comparing(Job::isWaiting))
        .orElseThrow(() -> Lsf.failure(JobChoice.notFound(id)));
  }

  private static void follow(LsfCall asked, Job job, Cluster.Follower output)
      throws IOException, InterruptedException {
    Predicate<List<Job>> isOver =
        jobs -> jobs.stream().noneMatch(now -> now.isRunning() && now.starts() == job.starts());
    boolean over = false;
    asked.call().checkpoint(new Checkpoint(job.id(), job.starts()));
    output.copyTo(asked.out(), asked.call().err());
    while (!over && asked.call().isListening()) {
      over = isOver.test(asked.cluster().await(job.id(), isOver, BETWEEN_LOOKS));
      output.copyTo(asked.out(), asked.call().err());
    }
  }
}
