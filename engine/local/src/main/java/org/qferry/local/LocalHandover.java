package org.qferry.local;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Handover;
import org.qferry.model.cluster.PastUse;
import org.qferry.model.cluster.SiteChange;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.Payload;
import org.qferry.model.job.RefusedException;
import org.qferry.model.request.Labels;
import org.qferry.model.site.JobGroup;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Site;
import org.qferry.model.user.Account;
import org.qferry.scheduler.queue.Event;

/** The built-in engine gives each job the number that it had. */
record LocalHandover(Engine engine) implements Handover {
  @Override
  public List<Job> jobs() {
    return engine.ask((scheduler, now) -> scheduler.allJobs());
  }

  /** It has no limit but its memory and its disk, which it looks at for each job. */
  @Override
  public void checkRoom(long jobs) {}

  @Override
  public void reserveNumbers(long highest) throws RefusedException {
    engine.apply(new Event.NumbersReserved(Handover.firstNewNumber(highest)));
  }

  @Override
  public void check(List<Job> elements) throws RefusedException {
    if (elements.stream()
        .anyMatch(job -> job.isWaiting() && job.request().has(Labels.RESERVATION))) {
      throw new RefusedException(LocalBackend.NO_RESERVATIONS);
    }
    engine.ask(
        (scheduler, now) -> {
          scheduler.checkTakeover(elements);
          return true;
        });
  }

  @Override
  public Placement place(List<Job> elements, Payload payload) throws RefusedException {
    check(elements);
    long number = elements.get(0).id().number();
    engine.atomically(
        () -> {
          List<Job> known = engine.ask((scheduler, now) -> scheduler.allJobs(number));
          if (known.isEmpty()
              || !known.get(0).request().has(Labels.CARRIED)
              || !known.get(0).owner().user().equals(elements.get(0).owner().user())) {
            if (!known.isEmpty()) {
              engine.apply(new Event.NumberFreed(number));
            }
            engine.place(elements, payload);
          }
        });
    return () -> number;
  }

  @Override
  public void settle(JobId id, Optional<JobState.Finished> end, Set<Job.Hold> holds)
      throws RefusedException {
    engine.apply(new Event.Settled(id, end, holds));
  }

  @Override
  public void release() throws RefusedException {
    engine.apply(new Event.AllPlaced());
  }

  @Override
  public void defineJobGroup(Account user, JobGroup group) throws RefusedException {
    if (engine.site().list(Site.JOB_GROUPS).stream()
        .noneMatch(known -> known.name().equals(group.name()))) {
      engine.reconfigure(List.of(new SiteChange.DefineJobGroup(group.name(), Optional.of(group))));
    }
  }

  @Override
  public boolean enter(List<PastUse> use) throws RefusedException {
    boolean counts = engine.site().has(Policy.USAGE);
    if (counts) {
      engine.apply(new Event.UseEntered(use));
    }
    return counts;
  }
}
