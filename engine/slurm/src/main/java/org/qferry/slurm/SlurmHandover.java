package org.qferry.slurm;

import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Handover;
import org.qferry.model.cluster.PastUse;
import org.qferry.model.cluster.SiteDetail;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.Payload;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.site.JobGroup;
import org.qferry.model.user.Account;
import org.qferry.slurm.carry.CarriedJobs;
import org.qferry.slurm.carry.CarryRelease;
import org.qferry.slurm.carry.PastUsePoints;
import org.qferry.slurm.conf.LuaValue;
import org.qferry.slurm.site.ClusterSite;
import org.qferry.slurm.site.Config;
import org.qferry.slurm.status.Listing;
import org.qferry.slurm.status.TrackedJob;
import org.qferry.slurm.submit.JobGroupFiles;
import org.qferry.slurm.submit.JobHome;

/**
 * Slurm takes an old queue over. The jobs are listed once at the start, and once more to be
 * released.
 */
final class SlurmHandover implements Handover {
  /** With fewer free numbers than this above the old ones, FirstJobId is raised. */
  private static final long LEAST_GAP = 1000;

  private final SlurmView view;
  private final Administration administration;
  private final JobHome home;
  private final Clock clock;
  private @Nullable CarriedJobs carried;

  SlurmHandover(SlurmView view, Administration administration, JobHome home, Clock clock) {
    this.view = view;
    this.administration = administration;
    this.home = home;
    this.clock = clock;
  }

  /** By the site as it is after the changes that come before the first job. */
  private CarriedJobs carried() throws IOException {
    if (carried == null) {
      view.forget();
      view.refresh(SiteDetail.WITHOUT_LIMITS);
      carried = new CarriedJobs(view.admission(), home, clock);
    }
    return carried;
  }

  @Override
  public List<Job> jobs() throws IOException {
    view.refresh(SiteDetail.WITHOUT_LIMITS);
    Listing listing = view.admission().listing();
    return listing.oldNumbers().shown(listing.all().stream().flatMap(TrackedJob::jobs).toList());
  }

  @Override
  public void checkRoom(long jobs) throws IOException, RefusedException {
    long most = view.admission().site().config().number("MaxJobCount");
    long all =
        jobs
            + view.admission().listing().all().stream()
                .flatMap(job -> job.elements().stream())
                .filter(each -> each.row().isPresent() && !each.job().isFinished())
                .count();
    if (all > most) {
      throw new RefusedException(
          new Refusal.Unavailable(
              "Slurm would have %d jobs and elements, and takes %d; set MaxJobCount=%d in slurm.conf, and restart slurmctld"
                  .formatted(all, most, 2 * all)));
    }
  }

  @Override
  public void reserveNumbers(long highest) throws IOException, RefusedException {
    Config config = view.admission().site().config();
    long first = Handover.firstNewNumber(highest);
    if (config.firstNumber() > highest + LEAST_GAP) {
      return;
    } else if (first >= config.number("MaxJobId")) {
      throw new RefusedException(
          new Refusal.Unavailable(
              "new jobs must be numbered from %d, and Slurm's MaxJobId is %d"
                  .formatted(first, config.number("MaxJobId"))));
    }
    administration.change(plan -> plan.set("FirstJobId", Long.toString(first)));
    carried = null;
  }

  @Override
  public void check(List<Job> elements) throws IOException, RefusedException {
    carried().check(elements);
  }

  @Override
  public Placement place(List<Job> elements, Payload payload) throws IOException, RefusedException {
    return carried().place(elements, payload);
  }

  @Override
  public void settle(JobId id, Optional<JobState.Finished> end, Set<Job.Hold> holds)
      throws IOException {
    carried().settle(id, end, holds);
  }

  @Override
  public void release() throws IOException, RefusedException {
    carried = null;
    view.forget();
    new CarryRelease(view.admission(), clock.instant()).run();
  }

  @Override
  public void defineJobGroup(Account user, JobGroup group) throws IOException, RefusedException {
    if (group.limit().equals(OptionalInt.of(0))) {
      throw new RefusedException(new Refusal.Unavailable("on Slurm a limit must be 1 or more"));
    }
    new JobGroupFiles(view.admission().slurm().caller().as(user), view.admission().listing())
        .add(group);
  }

  @Override
  public boolean enter(List<PastUse> use) throws IOException, RefusedException {
    ClusterSite cluster = view.admission().site();
    Map<List<String>, LuaValue> entries =
        PastUsePoints.of(use, cluster.site(), cluster.config(), clock.instant());
    if (!entries.isEmpty()) {
      administration.change(plan -> entries.forEach(plan::set));
    }
    return !entries.isEmpty();
  }
}
