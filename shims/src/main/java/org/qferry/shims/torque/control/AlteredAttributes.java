package org.qferry.shims.torque.control;

import static java.util.stream.Collectors.joining;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.dialects.JobReaders;
import org.qferry.dialects.script.CommandLine;
import org.qferry.dialects.script.GivenOption;
import org.qferry.dialects.script.options.OptionValues;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.Environment;
import org.qferry.model.cluster.Change;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.Dependency;
import org.qferry.model.request.value.Export;
import org.qferry.model.source.Key;
import org.qferry.model.source.Sourced;
import org.qferry.shims.call.ShimCall;

/** The options of {@code qalter} whose meaning depends on what the job has so far. */
record AlteredAttributes(ShimCall call, JobRequest old) {
  /** A resource with no value, such as {@code mem=}, is to be taken away. */
  private static final Pattern REMOVAL = Pattern.compile("(?<=^|,)(\\w+)=(,|$)");

  /** The option, less what qsub would not take. */
  static Stream<GivenOption> withoutRemovals(GivenOption given) {
    if (!given.name().equals("-l") || !REMOVAL.matcher(given.text()).find()) {
      return Stream.of(given);
    }
    String rest = REMOVAL.matcher(given.text()).replaceAll("").replaceFirst(",$", "");
    return rest.isEmpty() ? Stream.empty() : Stream.of(GivenOption.of("-l", rest, given.origin()));
  }

  Change.Alter completed(Change.Alter alter) {
    Set<Key<JobRequest, ?>> removed = new HashSet<>(alter.removed());
    Set<String> attributes = new HashSet<>();
    for (GivenOption list :
        call.options().options().stream().filter(given -> given.name().equals("-l")).toList()) {
      REMOVAL
          .matcher(list.text())
          .results()
          .map(removal -> removal.group(1))
          .forEach(
              name ->
                  old.attribute("Resource_List." + name)
                      .ifPresent(
                          value -> {
                            CommandLine asGiven =
                                CommandLine.of(
                                    List.of(
                                        GivenOption.of("-l", name + "=" + value, list.origin())));
                            JobRequest meaning =
                                JobReaders.of(Dialect.PBS)
                                    .readChanges(asGiven, call.context())
                                    .request();
                            removed.addAll(meaning.settings().keys());
                            attributes.addAll(meaning.attributes().keySet());
                          }));
    }
    return new Change.Alter(
        withVariables(withOtherDependencies(alter.changes())), removed, attributes);
  }

  /** A new dependency replaces only those of its own kind. */
  private JobRequest withOtherDependencies(JobRequest changes) {
    Sourced<Dependency> added = changes.sourced(Timing.DEPENDENCY).orElse(null);
    if (added == null || !old.has(Timing.DEPENDENCY)) {
      return changes;
    }
    List<String> kinds = parts(added.value()).map(AlteredAttributes::kind).toList();
    List<Dependency> all =
        Stream.concat(
                parts(old.get(Timing.DEPENDENCY).orElseThrow())
                    .filter(part -> !kinds.contains(kind(part)) && !isMet(part)),
                parts(added.value()))
            .toList();
    return changes.with(
        Timing.DEPENDENCY, all.size() == 1 ? all.get(0) : new Dependency.All(all), added.origin());
  }

  /**
   * A job that has been forgotten has ended, and this one would have been deleted had it ended
   * badly.
   */
  private boolean isMet(Dependency part) {
    return old.is(Timing.CANCEL_IF_UNMEETABLE)
        && part.targets().findAny().isPresent()
        && part.targets()
            .allMatch(
                target -> call.cluster().jobs(((Dependency.Target.ById) target).id()).isEmpty());
  }

  private static Stream<Dependency> parts(Dependency whole) {
    return whole instanceof Dependency.All all
        ? all.operands().stream().flatMap(AlteredAttributes::parts)
        : Stream.of(whole);
  }

  private static String kind(Dependency part) {
    return part instanceof Dependency.Reached reached
        ? reached.milestone().name()
        : part instanceof Dependency.Elements some
            ? some.state() + " array"
            : part.getClass().getSimpleName();
  }

  /** {@code -v} replaces the variables that an earlier {@code -v} has named. */
  private JobRequest withVariables(JobRequest changes) {
    if (!call.has("-v")) {
      return changes;
    }
    Sourced<Export> asked = changes.sourced(Launch.EXPORT).orElseThrow();
    Environment given = asked.value().from(call.environment());
    List<String> earlier =
        Stream.of(Launch.EXPORT, Launch.ALTERED_VARIABLES)
            .flatMap(key -> old.get(key).stream())
            .flatMap(export -> export.named().stream())
            .map(Export.Named::name)
            .distinct()
            .toList();
    Export altered =
        new Export(
            false,
            given.entries().stream().map(entry -> OptionValues.variable(entry.raw())).toList(),
            earlier);
    Stream<String> kept =
        Stream.of(old.attribute("Variable_List").orElse("").split(","))
            .filter(entry -> entry.startsWith("PBS_O_"));
    return changes
        .without(Launch.EXPORT)
        .with(Launch.ALTERED_VARIABLES, altered, asked.origin())
        .withAttribute(
            "Variable_List",
            Stream.concat(kept, given.entries().stream().map(Bytes::text)).collect(joining(",")));
  }
}
