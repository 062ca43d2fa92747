package org.qferry.scheduler.admission;

import java.util.Optional;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.ArraySpec;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;

/** The limits on how many jobs there may be: in an array, in a queue, and at the site. */
public final class JobCountLimits {
  /** Above any site's own limit. An array is listed element by element, so there has to be one. */
  public static final int MOST_ARRAY_ELEMENTS = 250_000;

  /** Unfinished, at any site: two of the largest arrays. */
  public static final int MOST_JOBS_OF_A_USER = 500_000;

  /** Returns how many jobs the request makes. */
  public static int checkArray(JobRequest job, Site site) throws RefusedException {
    ArraySpec array = job.get(Timing.ARRAY).orElse(null);
    if (array == null) {
      return 1;
    }
    long mostElements =
        Math.min(
            site.get(Site.MAX_ARRAY_ELEMENTS).orElse(MOST_ARRAY_ELEMENTS), MOST_ARRAY_ELEMENTS);
    if (array.sizeAtMost() > MOST_ARRAY_ELEMENTS) {
      throw new RefusedException(new Refusal.ArrayTooLarge(array.sizeAtMost(), mostElements));
    }
    int[] indexes = array.indexes().toArray();
    if (indexes.length > mostElements) {
      throw new RefusedException(new Refusal.ArrayTooLarge(indexes.length, mostElements));
    }
    long lastIndex = site.get(Site.MAX_ARRAY_INDEX).orElse(Integer.MAX_VALUE);
    if (indexes[indexes.length - 1] > lastIndex) {
      throw new RefusedException(
          new Refusal.ArrayTooLarge(indexes[indexes.length - 1] + 1L, lastIndex + 1));
    }
    return indexes.length;
  }

  static void checkRoom(int jobs, Site site, Admission.Census census) throws RefusedException {
    int most = site.get(Site.MAX_QUEUED).orElse(Integer.MAX_VALUE);
    if ((long) census.unfinished() + jobs > most) {
      throw new RefusedException(new Refusal.SiteFull(most));
    }
  }

  static void checkRoom(int jobs, Site site, String user, Admission.Census census)
      throws RefusedException {
    if (census.unfinished() + jobs > MOST_JOBS_OF_A_USER
        && site.queues().stream()
                    .mapToInt(queue -> census.unfinished(queue.name(), Optional.of(user)))
                    .sum()
                + jobs
            > MOST_JOBS_OF_A_USER) {
      throw new RefusedException(new Refusal.UserFull(user, MOST_JOBS_OF_A_USER));
    }
  }

  /**
   * @param user absent to count everyone's jobs
   */
  static void checkRoom(int jobs, Queue queue, Optional<String> user, Admission.Census census)
      throws RefusedException {
    Integer most =
        queue.get(user.isPresent() ? Queue.MAX_QUEUED_PER_USER : Queue.MAX_QUEUED).orElse(null);
    if (most != null && (long) census.unfinished(queue.name(), user) + jobs > most) {
      throw new RefusedException(new Refusal.TooManyJobs(queue.name(), user.isPresent(), most));
    }
  }

  private JobCountLimits() {}
}
