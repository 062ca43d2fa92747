package org.qferry.shims.torque.list;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Predicate;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Job;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.torque.view.TorqueJob;

/** The rows of a listing. Each is made as it is wanted, since there may be millions. */
final class JobRows extends AbstractList<TorqueJob> {
  private final List<Job> firstOfEach;
  private final IdentityHashMap<Job, List<Job>> wholeArrays = new IdentityHashMap<>();
  private final Cluster cluster;

  /**
   * @param showsElements by its first element's id; any other array has one row
   */
  JobRows(
      List<Job> jobs,
      Predicate<JobId> showsElements,
      Predicate<TorqueJob> isShown,
      Cluster cluster) {
    this.cluster = cluster;
    this.firstOfEach = new ArrayList<>(jobs.size());
    for (List<Job> elements : JobFacts.bySubmission(jobs)) {
      Job first = elements.get(0);
      if (first.id().index().isEmpty() || showsElements.test(first.id())) {
        firstOfEach.addAll(elements);
      } else {
        firstOfEach.add(first);
        wholeArrays.put(first, elements);
      }
    }
    firstOfEach.removeIf(job -> !isShown.test(row(job)));
  }

  private TorqueJob row(Job first) {
    List<Job> elements = wholeArrays.isEmpty() ? null : wholeArrays.get(first);
    return elements == null
        ? new TorqueJob(first, cluster)
        : new TorqueJob(elements, true, cluster);
  }

  @Override
  public TorqueJob get(int index) {
    return row(firstOfEach.get(index));
  }

  @Override
  public int size() {
    return firstOfEach.size();
  }
}
