package org.qferry.translators.site.maui;

import org.qferry.model.Dialect;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Limits;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Queue;
import org.qferry.model.source.Key;
import org.qferry.model.source.Settings;
import org.qferry.translators.site.reading.Draft;
import org.qferry.translators.site.reading.Rules;
import org.qferry.translators.site.reading.SiteDraft;
import org.qferry.translators.site.reading.Values;

/** The keys of CLASSCFG that describe the queue itself, rather than its jobs as a party. */
final class ClassConfig {
  private ClassConfig() {}

  static Rules<Draft<Queue>> rules(SiteDraft draft) {
    return new Rules<Draft<Queue>>("a class")
        .on(
            "PRIORITY",
            Rules.set(
                Queue.PRIORITY, text -> Values.integer(Long.toString(MauiValues.whole(text)))))
        .on(
            "HOSTLIST",
            (queue, s) ->
                draft.setNodes(queue, Queue.NODES, HostPatterns.match(s, draft), s.place()))
        .on(
            "DEFAULT.FEATURES",
            (queue, s) -> draft.confine(queue, MauiValues.list(s.value()), s.place()))
        .on("MAXPROCPERNODE", Rules.set(Queue.MAX_CPUS_PER_NODE, Values::count))
        .on("MAX.NODE MAXNODEPERJOB", bound(Queue.MAXIMUM, Bounds.NODES, Values::count))
        .on("MIN.NODE", bound(Queue.MINIMUM, Bounds.NODES, Values::count))
        .on("MAX.PROC MAXPROCPERJOB", bound(Queue.MAXIMUM, Bounds.CPUS, Values::count))
        .on("MIN.PROC", bound(Queue.MINIMUM, Bounds.CPUS, Values::count))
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
  private static <T extends Comparable<T>> Rules.Action<Draft<Queue>> bound(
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
