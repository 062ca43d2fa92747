package org.qferry.slurm;

import java.io.IOException;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.diagnostic.Failures;
import org.qferry.model.job.Job;
import org.qferry.model.job.Payload;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Submission;
import org.qferry.model.request.JobRequest;
import org.qferry.model.site.Site;
import org.qferry.model.user.Submitter;
import org.qferry.scheduler.admission.Admission;
import org.qferry.scheduler.dependency.Resolver;
import org.qferry.scheduler.jobs.JobTable;
import org.qferry.slurm.control.Controls;
import org.qferry.slurm.control.JobOrder;
import org.qferry.slurm.record.Entry;
import org.qferry.slurm.record.Tag;
import org.qferry.slurm.site.ClusterSite;
import org.qferry.slurm.status.AllocatedNodes;
import org.qferry.slurm.status.TrackedJob;
import org.qferry.slurm.submit.JobHome;
import org.qferry.slurm.submit.JobShapes;
import org.qferry.slurm.submit.SbatchPlanner;
import org.qferry.slurm.submit.SbatchSubmission;
import org.qferry.slurm.submit.ScriptedDependencies;
import org.qferry.slurm.submit.SlurmAdmission;

/** Takes one job through admission to sbatch, and has those that are to follow it wait for it. */
record JobSubmitter(SlurmAdmission slurmAdmission, JobHome home, Instant now) {
  private static final String OUT_OF_ORDER = "may not start in the order that you gave your jobs";

  Submission send(JobRequest asked, Submitter submitter, Payload payload, List<Diagnostic> warnings)
      throws IOException, RefusedException {
    refuseOtherClusters();
    Admission.Admitted admitted = slurmAdmission.admit(asked, submitter, OptionalLong.empty());
    JobTable others = slurmAdmission.tableFor(admitted.request());
    Resolver resolver = slurmAdmission.resolver(others, submitter.account());
    JobRequest request =
        sized(resolver.resolve(admitted.request()), admitted.queues().get(0), submitter);
    resolver.followers(request, 0);
    Tag tag = Tag.fresh(request.dialect());
    Submission draft =
        new Submission(
            0, request, submitter, now, admitted.firstQueue(), admitted.queues(), warnings);
    Entry.Terms terms = SbatchPlanner.plan(slurmAdmission, draft, tag, Optional.empty(), now);
    SbatchSubmission sending = new SbatchSubmission(slurmAdmission, tag, terms, payload);
    long number = sending.send(home);
    try {
      if (terms.dependencyScript().isPresent()) {
        new ScriptedDependencies(slurmAdmission)
            .install(
                slurmAdmission.listing().folderOf(submitter.account()), tag.name(), number, terms);
      }
    } catch (IOException e) {
      warn(number, "may start later than its dependency allows", Failures.describe(e));
    }
    try {
      new JobOrder(slurmAdmission).enter(terms.submission().numbered(number));
    } catch (IOException e) {
      warn(number, OUT_OF_ORDER, Failures.describe(e));
    } catch (RefusedException e) {
      warn(number, OUT_OF_ORDER, e.refusal().describe());
    }
    for (Submission follower : resolver.followers(request, number)) {
      new Controls(slurmAdmission, now)
          .amend(slurmAdmission.listing().find(follower.number()).orElseThrow(), follower);
    }
    List<String> queues =
        admitted.queues().contains(ClusterSite.UNSEEN_DEFAULT)
            ? slurmAdmission
                .listing()
                .find(number)
                .map(job -> job.submission().queues())
                .orElse(admitted.queues())
            : admitted.queues();
    return terms.submission().with(request, queues).numbered(number);
  }

  /** The job is in, and its submitter must hear so whatever fails afterwards. */
  private void warn(long number, String effect, String cause) {
    slurmAdmission
        .slurm()
        .caller()
        .warn("qferry: job " + number + " " + effect + ": " + cause + "\n");
  }

  private JobRequest sized(JobRequest request, String queue, Submitter submitter)
      throws IOException, RefusedException {
    if (!JobShapes.growsAtOnce(request)) {
      return request;
    }
    Site site = slurmAdmission.site().site();
    List<Job> jobs =
        slurmAdmission.listing().unfinished().stream().flatMap(TrackedJob::jobs).toList();
    return JobShapes.grown(
        request,
        queue,
        site,
        AllocatedNodes.withTenants(site.nodes(), jobs),
        larger ->
            slurmAdmission
                .tryAdmitting(larger, submitter)
                .filter(job -> job.queues().contains(queue))
                .isPresent());
  }

  /** sbatch would send the job there, and the old commands see one cluster only. */
  private void refuseOtherClusters() throws RefusedException {
    String here = slurmAdmission.site().config().clusterName();
    Optional<String> others =
        slurmAdmission
            .slurm()
            .caller()
            .environment()
            .get("SLURM_CLUSTERS")
            .filter(
                names ->
                    !names.isEmpty()
                        && Collections.disjoint(List.of(names.split(",")), List.of(here, "all")));
    if (others.isPresent()) {
      throw new RefusedException(
          new Refusal.Unavailable(
              "SLURM_CLUSTERS is '"
                  + others.get()
                  + "', and this command can only submit to "
                  + here
                  + "; unset it, or use sbatch"));
    }
  }
}
