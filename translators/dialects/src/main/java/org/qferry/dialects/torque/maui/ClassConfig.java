package org.qferry.dialects.torque.maui;

import org.qferry.dialects.site.reading.Rules;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.dialects.site.reading.SettingsDraft;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.model.Dialect;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Limits;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Queue;
import org.qferry.model.source.Key;
import org.qferry.model.source.Settings;

/** The keys of CLASSCFG that describe the queue itself, rather than its jobs as a party. */
final class ClassConfig {
  private ClassConfig() {}

  static Rules<SettingsDraft<Queue>> rules(SiteDraft draft) {
    HostPatterns hosts = new HostPatterns(draft);
    return new Rules<SettingsDraft<Queue>>("a class")
        .on(
            "PRIORITY",
            Rules.set(
                Queue.PRIORITY,
                text -> SettingValues.integer(Long.toString(MauiValues.whole(text)))))
        .on("HOSTLIST", (queue, s) -> draft.setNodes(queue, Queue.NODES, hosts.match(s), s.place()))
        .on(
            "DEFAULT.FEATURES",
            (queue, s) -> draft.confine(queue, MauiValues.list(s.value()), s.place()))
        .on("MAXPROCPERNODE", Rules.set(Queue.MAX_CPUS_PER_NODE, SettingValues::count))
        .on("MAX.NODE MAXNODEPERJOB", bound(Queue.MAXIMUM, Bounds.NODES, SettingValues::count))
        .on("MIN.NODE", bound(Queue.MINIMUM, Bounds.NODES, SettingValues::count))
        .on("MAX.PROC MAXPROCPERJOB", bound(Queue.MAXIMUM, Bounds.CPUS, SettingValues::count))
        .on("MIN.PROC", bound(Queue.MINIMUM, Bounds.CPUS, SettingValues::count))
        .on("MAX.WCLIMIT", bound(Queue.MAXIMUM, Bounds.WALLTIME, MauiValues::time))
        .on("MIN.WCLIMIT", bound(Queue.MINIMUM, Bounds.WALLTIME, MauiValues::time))
        .on(
            "DEFAULT.WCLIMIT",
            (queue, s) ->
                queue.addDefault(
                    Queue.JOB_DEFAULTS,
                    JobRequest.of(
                        Dialect.PBS, Limits.WALLTIME, MauiValues.time(s.value()), s.place()),
                    s.place()));
  }

  /** Torque's limit holds as well as Maui's, so the stricter one counts. */
  private static <T extends Comparable<T>> Rules.Action<SettingsDraft<Queue>> bound(
      Key<Queue, Settings<Bounds>> side, Key<Bounds, T> measure, Rules.Reader<T> reader) {
    return (queue, setting) -> {
      T limit = reader.read(setting.value());
      int looser = side.equals(Queue.MAXIMUM) ? 1 : -1;
      queue
          .get(side)
          .flatMap(bounds -> bounds.sourced(measure))
          .filter(old -> Integer.signum(limit.compareTo(old.value())) == looser)
          .ifPresentOrElse(
              old -> queue.ledger().replaced(setting.place(), old.origin()),
              () -> queue.set(side, measure, limit, setting.place()));
    };
  }
}
