package org.qferry.local;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.local.launch.JobRunner;
import org.qferry.local.launch.LaunchSetup;
import org.qferry.local.launch.MailWarnings;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.job.Payload;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Launch;
import org.qferry.model.site.Node;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.HasSettings;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Settings;
import org.qferry.model.source.Sourced;
import org.qferry.model.user.Submitter;
import org.qferry.scheduler.queue.EngineCode;
import org.qferry.scheduler.queue.Scheduler;

/** Finds what a job or a site sets and no part of the built-in engine acts on. */
public final class UnenforcedSettings {
  /** What the commands honour by themselves, or only have to show. */
  private static final Set<Key<?, ?>> BY_COMMANDS =
      Set.of(
          Launch.WAIT,
          Launch.FORWARD_X11,
          Site.AS_WRITTEN,
          Site.IN_FORCE,
          Node.ADDRESS,
          Node.PROCESSORS,
          Labels.COMMENT,
          Site.MANAGERS,
          Site.OPERATORS,
          Site.ROOT_MAY_NOT_SUBMIT,
          Site.HIDE_OTHERS_JOBS,
          Site.BARE_SIZE_UNIT,
          Site.RESERVES_PER_TASK,
          Site.READS_NAMED_SCRIPTS,
          Site.USER_GROUPS,
          Queue.DESCRIPTION,
          Node.NOTE);

  private static final Set<Key<?, ?>> HEEDED =
      Stream.of(Scheduler.ACTS_ON, JobRunner.ACTS_ON, BY_COMMANDS)
          .flatMap(Set::stream)
          .collect(Collectors.toUnmodifiableSet());

  private UnenforcedSettings() {}

  /** One warning for each kind of setting, at the first place that has it. */
  public static List<Diagnostic> in(Site site) {
    Stream<HasSettings<?>> parts =
        Stream.of(List.of(site), site.queues(), site.nodes()).flatMap(List::stream);
    Set<String> seen = new HashSet<>();
    Stream<Diagnostic> ofPolicy =
        Scheduler.unheededPolicy(site).stream()
            .map(
                part ->
                    EngineCode.NOT_ENFORCED.warning(
                        part.origin(),
                        "the built-in engine does not act on this (" + part.value() + ")"));
    return Stream.concat(parts.flatMap(part -> in(part.settings())), ofPolicy)
        .filter(warning -> seen.add(warning.message()))
        .toList();
  }

  static List<Diagnostic> in(
      JobRequest request, Submitter submitter, Payload payload, Site site, LaunchSetup launch) {
    List<Diagnostic> warnings = new ArrayList<>(in(request.settings()).toList());
    request.chunks().stream()
        .flatMap(chunk -> in(chunk.settings()))
        .distinct()
        .forEach(warnings::add);
    request
        .sourced(Labels.GROUP)
        .filter(group -> !launch.isRoot() && !group.value().equals(submitter.account().group()))
        .ifPresent(
            group ->
                warnings.add(
                    EngineCode.NOT_ENFORCED.warning(
                        group.origin(), "only a shared server can run a job under another group")));
    warnings.addAll(MailWarnings.of(request, payload, site, launch));
    return warnings;
  }

  private static Stream<Diagnostic> in(Settings<?> settings) {
    return settings.entries().entrySet().stream()
        .filter(entry -> isWritten(entry.getValue()) && !HEEDED.contains(entry.getKey()))
        .map(
            entry ->
                EngineCode.NOT_ENFORCED.warning(
                    entry.getValue().origin(),
                    "the built-in engine does not act on this ("
                        + entry.getKey().id().replace('_', ' ')
                        + ")"));
  }

  private static boolean isWritten(Sourced<?> value) {
    return !(value.origin() instanceof Origin.Default);
  }
}
