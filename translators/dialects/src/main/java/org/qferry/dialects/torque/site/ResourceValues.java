package org.qferry.dialects.torque.site;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.qferry.dialects.site.ledger.SiteCode;
import org.qferry.dialects.site.ledger.Spelling;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.site.reading.BadValue;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.dialects.site.reading.SettingsDraft;
import org.qferry.dialects.torque.script.TorqueValues;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.JobRequest;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Written;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Settings;
import org.qferry.model.source.Span;

/** The resources_min, resources_max and resources_default of a queue or of the server. */
public final class ResourceValues {
  private static final Map<String, Key<Bounds, Duration>> TIMES =
      Map.of(
          "walltime",
          Bounds.WALLTIME,
          "cput",
          Bounds.CPU_TIME,
          "pcput",
          Bounds.CPU_TIME_PER_PROCESS);

  private static final Map<String, Key<Bounds, Memory>> SIZES =
      Map.of(
          "mem", Bounds.MEMORY,
          "pmem", Bounds.MEMORY_PER_PROCESS,
          "vmem", Bounds.VIRTUAL_MEMORY,
          "pvmem", Bounds.VIRTUAL_MEMORY_PER_PROCESS,
          "file", Bounds.FILE_SIZE);

  private static final Map<String, Key<Bounds, Integer>> COUNTS =
      Map.of(
          "nodect", Bounds.NODES,
          "ncpus", Bounds.CPUS,
          "procs", Bounds.CPUS,
          "procct", Bounds.CPUS,
          "gpus", Bounds.GPUS,
          "ngpus", Bounds.GPUS);

  private ResourceValues() {}

  static <O> void bound(SettingsDraft<O> owner, Key<O, Settings<Bounds>> side, Written setting)
      throws BadValue, SyntaxException {
    String resource = resource(setting);
    Span from = setting.place();
    if (TIMES.containsKey(resource)) {
      owner.set(
          side, requireNonNull(TIMES.get(resource)), TorqueValues.time(setting.value()), from);
    } else if (SIZES.containsKey(resource)) {
      owner.set(
          side, requireNonNull(SIZES.get(resource)), TorqueValues.size(setting.value()), from);
    } else if (COUNTS.containsKey(resource)) {
      boundCount(owner, side, requireNonNull(COUNTS.get(resource)), setting);
    } else if (resource.equals("nodes")) {
      boundNodes(owner, side, setting);
    } else {
      owner.ledger().reject(unknown(setting));
    }
  }

  /** Several resources count CPUs, or GPUs. All their limits hold, so the strictest counts. */
  private static <O> void boundCount(
      SettingsDraft<O> owner,
      Key<O, Settings<Bounds>> side,
      Key<Bounds, Integer> measure,
      Written setting)
      throws BadValue {
    int count = SettingValues.count(setting.value());
    owner
        .get(side)
        .flatMap(bounds -> bounds.sourced(measure))
        .filter(old -> !measure.equals(Bounds.NODES))
        .filter(old -> side.equals(Queue.MINIMUM) ? old.value() > count : old.value() < count)
        .ifPresentOrElse(
            old -> owner.ledger().replaced(setting.place(), old.origin()),
            () -> owner.set(side, measure, count, setting.place()));
  }

  /**
   * A limit on nodes is text to Torque, so nodect, where there is one, is the limit that counts.
   */
  private static <O> void boundNodes(
      SettingsDraft<O> owner, Key<O, Settings<Bounds>> side, Written setting)
      throws SyntaxException {
    int nodes =
        TorqueValues.resource("nodes", setting.value(), setting.place()).chunks().stream()
            .mapToInt(Chunk::fewestNodes)
            .sum();
    Optional<Origin> nodect = owner.get(side).flatMap(bounds -> bounds.origin(Bounds.NODES));
    nodect.ifPresentOrElse(
        count -> owner.ledger().replaced(setting.place(), count),
        () -> owner.set(side, Bounds.NODES, nodes, setting.place()));
    if (nodect.isEmpty() && !setting.value().matches("[0-9]+")) {
      owner
          .ledger()
          .rule(setting.place(), Verdict.approximated("only the number of nodes is limited"));
    }
  }

  static <O> void jobDefault(
      SettingsDraft<O> owner, Key<O, List<JobRequest>> defaults, Written setting)
      throws SyntaxException {
    String resource = resource(setting);
    JobRequest request = TorqueValues.resource(resource, setting.value(), setting.place());
    owner.addDefault(defaults, request, setting.place());
    if (!request.settings().keys().isEmpty()) {
      return;
    }
    if (resource.equals("nodect")
        || (resource.equals("neednodes") && setting.value().matches("[0-9].*"))) {
      owner.ledger().rule(setting.place(), Verdict.notApplicable("Torque works it out from nodes"));
    } else {
      owner.ledger().reject(unknown(setting));
    }
  }

  /** Whether Torque has a resource of this name, acted on or not. */
  static boolean isKnown(String resource) {
    return COUNTS.containsKey(resource) || TorqueValues.isResource(resource);
  }

  /** A value as Torque prints it back. */
  static String spell(String resource, String value) throws BadValue, SyntaxException {
    if (COUNTS.containsKey(resource)) {
      return Integer.toString(SettingValues.count(value));
    }
    return TorqueValues.resource(resource, value, TorqueSite.DEFAULT)
        .attribute("Resource_List." + resource)
        .orElse(value);
  }

  /** The bounds that Torque has a resource for. */
  public static Map<String, String> written(Settings<Bounds> bounds) {
    Map<String, String> values = new TreeMap<>();
    TIMES.forEach(
        (name, key) ->
            bounds.get(key).ifPresent(time -> values.put(name, TorqueValues.printTime(time))));
    SIZES.forEach(
        (name, key) ->
            bounds.get(key).ifPresent(size -> values.put(name, TorqueValues.printSize(size))));
    bounds.get(Bounds.NODES).ifPresent(count -> values.put("nodect", count.toString()));
    bounds.get(Bounds.CPUS).ifPresent(count -> values.put("procct", count.toString()));
    return values;
  }

  private static Diagnostic unknown(Written setting) {
    List<String> known = new ArrayList<>(List.of("nodes", "arch"));
    Stream.of(TIMES, SIZES, COUNTS).forEach(table -> known.addAll(table.keySet()));
    Collections.sort(known);
    return Spelling.nearest(resource(setting), known)
        .filter(near -> !known.contains(resource(setting)))
        .map(
            near ->
                SiteCode.UNKNOWN_KEY
                    .warning(setting.place(), "Torque has no resource " + resource(setting))
                    .withRemedy("Did you mean " + near + "?"))
        .orElseGet(
            () ->
                SiteCode.SETTING_DROPPED
                    .warning(
                        setting.place(),
                        setting.name() + " is not acted on: qferry has no counterpart for it")
                    .withRemedy("If it matters, put it into job_submit.lua."));
  }

  private static String resource(Written setting) {
    return setting.name().substring(setting.name().indexOf('.') + 1).toLowerCase(Locale.ROOT);
  }
}
