package org.qferry.slurm.status;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.dialects.slurm.script.SlurmDependencies;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.JobId;
import org.qferry.model.job.Submission;
import org.qferry.model.quantity.Count;
import org.qferry.model.quantity.Umask;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Resources;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.ArraySpec;
import org.qferry.model.request.value.Dependency;
import org.qferry.model.request.value.GpuRequest;
import org.qferry.model.request.value.MemoryRequest;
import org.qferry.model.request.value.OldIdentity;
import org.qferry.model.request.value.OutputFile;
import org.qferry.model.request.value.PathTemplate;
import org.qferry.model.request.value.Per;
import org.qferry.model.site.Site;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.user.Submitter;
import org.qferry.slurm.command.SlurmFields;
import org.qferry.slurm.record.Entry;
import org.qferry.slurm.record.Row;
import org.qferry.slurm.record.Tag;
import org.qferry.slurm.site.ClusterSite;

/** A job's submission, as far as Slurm's fields tell it. */
final class Requests {
  private static final Origin SLURM = new Origin.Default("Slurm");

  private Requests() {}

  /** For a job with no record at hand. */
  static Submission of(Row row, Collection<JobId> ids, ClusterSite site) {
    Row.Labels labels = row.labels();
    int tasks = Math.max(row.nodes(), row.tasks());
    Chunk chunk =
        Chunk.ONE_TASK
            .with(Chunk.NODES, Count.exactly(row.nodes()), SLURM)
            .with(Chunk.TASKS, Count.exactly(tasks), SLURM)
            .with(Chunk.CPUS_PER_TASK, Math.max(1, row.cpus() / tasks), SLURM);
    JobRequest request =
        JobRequest.empty(Tag.in(labels.comment()).map(Tag::dialect).orElse(Dialect.SLURM))
            .with(Labels.NAME, labels.name(), SLURM)
            .with(Resources.CHUNKS, List.of(chunk), SLURM);
    request = with(request, Labels.ACCOUNT, given(labels.account()));
    request =
        with(
            request,
            Labels.CARRIED,
            Tag.in(labels.comment())
                .flatMap(Tag::oldNumber)
                .map(old -> new OldIdentity(old, row.submitted())));
    request = with(request, Labels.COMMENT, given(Tag.restOf(labels.comment())));
    request = with(request, Limits.WALLTIME, row.timeLimit());
    request =
        with(
            request,
            Resources.MEMORY,
            Optional.of(row.memory())
                .filter(size -> size.bytes() > 0)
                .map(MemoryRequest.PerJob::new));
    request =
        with(
            request,
            Resources.GPUS,
            Optional.of(List.of(new GpuRequest(row.gpus(), Per.JOB, Optional.empty())))
                .filter(gpus -> row.gpus() > 0));
    request =
        with(request, Timing.BEGIN, row.eligible().filter(at -> row.reason().equals("BeginTime")));
    request = with(request, Timing.DEPENDENCY, dependency(row));
    request = with(request, Timing.ARRAY, array(row, ids));
    request =
        with(
            request,
            Launch.STDOUT,
            given(labels.output())
                .filter(path -> Tag.in(labels.comment()).isEmpty())
                .map(
                    path ->
                        new OutputFile(PathTemplate.of(new PathTemplate.Literal(path)), false)));
    List<String> queues = queues(row, site);
    return new Submission(
        row.number(),
        request,
        new Submitter(
            row.owner(),
            given(labels.submitHost()).orElse(site.site().get(Site.SERVER_NAME).orElse("")),
            Bytes.of(labels.directory()),
            new Umask(0022)),
        row.submitted(),
        queues.get(0),
        queues,
        List.of());
  }

  /** A record's, with what has been changed in Slurm behind its back. */
  static Submission of(
      long number, TrackedJob.Kept kept, Entry.Terms terms, Optional<Row> live, ClusterSite site) {
    Submission written = terms.submission();
    JobRequest request = written.request();
    List<String> queues = written.queues();
    if (live.isPresent()) {
      Row row = live.get();
      if (!row.labels().name().equals(terms.options().get("--job-name"))) {
        request = request.with(Labels.NAME, row.labels().name(), SLURM);
      }
      if (!row.timeLimit()
          .map(SlurmFields::minutes)
          .equals(request.get(Limits.WALLTIME).map(SlurmFields::minutes))) {
        request = with(request.without(Limits.WALLTIME), Limits.WALLTIME, row.timeLimit());
      }
      if (terms.gate().isEmpty()) {
        queues = queues(row, site);
      }
    }
    Submitter from = written.submitter();
    return new Submission(
        number,
        request,
        new Submitter(kept.folder().owner(), from.host(), from.directory(), from.umask()),
        written.submitted(),
        written.firstQueue(),
        queues,
        written.warnings());
  }

  /** What is left of it. */
  static Optional<Dependency> dependency(Row row) {
    try {
      return row.dependency().isEmpty()
          ? Optional.empty()
          : Optional.of(
              SlurmDependencies.parse(row.dependency().replaceAll("\\(\\w+\\)|_\\*", "")));
    } catch (SyntaxException e) {
      return Optional.empty();
    }
  }

  private static List<String> queues(Row row, ClusterSite site) {
    return Stream.of(row.partition().split(",", -1)).map(site::queue).toList();
  }

  private static Optional<ArraySpec> array(Row row, Collection<JobId> ids) {
    List<ArraySpec.Range> ranges = new ArrayList<>();
    ids.stream()
        .flatMapToInt(id -> id.index().stream())
        .forEach(
            index -> {
              int last = ranges.size() - 1;
              int first =
                  last >= 0 && ranges.get(last).last() == index - 1
                      ? ranges.remove(last).first()
                      : index;
              ranges.add(new ArraySpec.Range(first, index, 1));
            });
    return SlurmFields.ranges(row.indexes()).map(own -> new ArraySpec(ranges, own.atOnce()));
  }

  private static Optional<String> given(String text) {
    return Optional.of(text).filter(value -> !value.isEmpty());
  }

  private static <T> JobRequest with(
      JobRequest request, Key<JobRequest, T> key, Optional<? extends T> value) {
    return value.isPresent() ? request.with(key, value.get(), SLURM) : request;
  }
}
