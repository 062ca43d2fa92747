package org.qferry.shims.torque.view;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Job;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.Dependency;

/** A job's {@code depend} attribute: what it waits for, and which jobs wait for it. */
public final class DependText {
  private static final Map<String, String> OUTCOMES =
      Map.of("STARTED", "", "RAN", "", "SUCCEEDED", "ok", "FAILED", "notok", "ENDED", "any");

  private record Link(String outcome, JobId other, String count) {}

  private final Cluster cluster;
  private @Nullable Map<JobId, List<Link>> followers;

  /** One serves a whole listing, so that the queue is searched only once. */
  public DependText(Cluster cluster) {
    this.cluster = cluster;
  }

  /** Conditions of other dialects that Torque has no way to write are left out. */
  Optional<String> of(TorqueJob shown) {
    Job job = shown.first();
    Map<String, StringBuilder> byType = new LinkedHashMap<>();
    BiConsumer<String, String> add =
        (type, item) ->
            byType.computeIfAbsent(type, key -> new StringBuilder(type)).append(':').append(item);
    for (Dependency part : parts(job).toList()) {
      if (part instanceof Dependency.Expected expected) {
        add.accept("on", Integer.toString(expected.jobs()));
      }
      for (Link link : link(part).stream().toList()) {
        boolean isArray = isArray(link.other());
        String outcome = isArray && link.outcome().isEmpty() ? "start" : link.outcome();
        add.accept("after" + outcome + (isArray ? "array" : ""), id(link));
      }
    }
    if (!job.isFinished()) {
      JobId own = shown.isWholeArray() ? JobId.of(job.id().number()) : job.id();
      for (Link link : followers().getOrDefault(own, List.of())) {
        add.accept("before" + link.outcome(), id(link));
      }
    }
    return Optional.of(String.join(",", byType.values())).filter(text -> !text.isEmpty());
  }

  private Map<JobId, List<Link>> followers() {
    if (followers == null) {
      Map<JobId, List<Link>> found = new HashMap<>();
      Set<Long> seen = new HashSet<>();
      for (Job job : cluster.unfinishedJobs()) {
        if (job.isWaiting()
            && job.request().has(Timing.DEPENDENCY)
            && seen.add(job.id().number())) {
          for (Link link : parts(job).flatMap(part -> link(part).stream()).toList()) {
            Link back = new Link(link.outcome(), JobId.of(job.id().number()), "");
            found.computeIfAbsent(link.other(), id -> new ArrayList<>()).add(back);
          }
        }
      }
      followers = found;
    }
    return followers;
  }

  private static Stream<Dependency> parts(Job job) {
    return job.request().get(Timing.DEPENDENCY).stream().flatMap(DependText::parts);
  }

  private static Stream<Dependency> parts(Dependency whole) {
    return whole instanceof Dependency.All all
        ? all.operands().stream().flatMap(DependText::parts)
        : Stream.of(whole);
  }

  private static Optional<Link> link(Dependency part) {
    if (part instanceof Dependency.Reached reached
        && reached.target() instanceof Dependency.Target.ById target) {
      return Optional.ofNullable(OUTCOMES.get(reached.milestone().name()))
          .map(outcome -> new Link(outcome, target.id(), ""));
    } else if (part instanceof Dependency.Elements some
        && some.array() instanceof Dependency.Target.ById target
        && some.count().isPresent()) {
      return Optional.ofNullable(OUTCOMES.get(some.state().name()))
          .map(outcome -> new Link(outcome, target.id(), "[" + some.count().getAsInt() + "]"));
    }
    return Optional.empty();
  }

  private boolean isArray(JobId id) {
    return id.index().isEmpty()
        && cluster.jobs(id).stream().limit(1).anyMatch(job -> job.id().index().isPresent());
  }

  private String id(Link link) {
    String job = link.other() + (isArray(link.other()) ? "[]" : "");
    return job + link.count() + "." + cluster.serverName();
  }
}
