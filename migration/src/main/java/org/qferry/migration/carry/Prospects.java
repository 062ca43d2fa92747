package org.qferry.migration.carry;

import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.qferry.dialects.script.ValueText;
import org.qferry.model.job.Job;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Submission;
import org.qferry.model.request.Timing;
import org.qferry.model.text.English;
import org.qferry.scheduler.admission.Admission;
import org.qferry.scheduler.admission.QueueEligibility;
import org.qferry.scheduler.dependency.DependencyEvaluator;
import org.qferry.scheduler.jobs.JobTable;

/** What a job that has moved waits for, in words for its owner. */
record Prospects(
    JobTable table, Admission admission, Set<String> stoppedQueues, ZonedDateTime now) {
  private static final DateTimeFormatter MINUTE =
      DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm", Locale.ROOT);

  /** What keeps a job waiting for good at the new site, which may be smaller than the old. */
  Optional<Refusal> misfit(Job job) throws RefusedException {
    Submission admitted = admission.takeOver(List.of(job)).get(0).submission();
    return admission.prospects(admitted.request(), admitted.queues()).stream()
        .flatMap(
            each ->
                each instanceof QueueEligibility.Barred barred
                    ? Admission.finalCause(barred.reason()).stream()
                    : Stream.empty())
        .findFirst();
  }

  List<String> of(Job job) {
    List<String> causes = new ArrayList<>();
    job.holds().stream()
        .filter(Job.Hold.byCommand()::contains)
        .sorted()
        .forEach(hold -> causes.add("it stays held (" + English.of(hold) + " hold)"));
    job.request()
        .get(Timing.DEPENDENCY)
        .map(dependency -> DependencyEvaluator.judge(dependency, job, table, now.toInstant()))
        .filter(state -> !state.holds())
        .ifPresent(
            state ->
                causes.add(
                    (state.settled()
                            ? "it never runs, since this can no longer come true: "
                            : "it waits for other jobs: ")
                        + ValueText.of(state.cause())));
    job.request()
        .get(Timing.BEGIN)
        .filter(now.toInstant()::isBefore)
        .ifPresent(
            begin -> causes.add("it waits until " + MINUTE.format(begin.atZone(now.getZone()))));
    if (stoppedQueues.contains(job.queue())) {
      causes.add("it waits for queue " + job.queue() + ", which is stopped");
    }
    job.submission().warnings().forEach(warning -> causes.add(warning.message()));
    return causes;
  }
}
