package org.qferry.dialects;

import java.util.ArrayList;
import java.util.List;
import org.qferry.dialects.torque.site.ServerSettings;
import org.qferry.grammars.site.QmgrCommand.Target;
import org.qferry.model.site.Node;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.Key;
import org.qferry.model.source.Settings;
import org.qferry.model.source.SourceFile;

/**
 * Carries out qmgr's commands on a site that has no files. The site is written as commands and read
 * twice, with and without the new ones; what differs between the readings is their effect.
 */
public final class QmgrChanges {
  private QmgrChanges() {}

  public static SiteReading apply(Site site, List<String> commands) {
    List<SourceFile> described = List.of(SourceFile.of("this machine", describe(site)));
    Site before = SiteReader.of(described).site();
    SiteReading reading = SiteReader.of(described, commands);
    Site after = reading.site();
    Site amended =
        new Site(
            site.dialect(),
            changed(site.settings(), before.settings(), after.settings()),
            after.nodes().stream().map(node -> changed(site, before, node)).toList(),
            after.queues().stream().map(queue -> changed(site, before, queue)).toList());
    return new SiteReading(
        after
            .sourced(Site.IN_FORCE)
            .map(all -> amended.with(Site.IN_FORCE, all.value(), all.origin()))
            .orElse(amended),
        reading.ledger(),
        reading.files(),
        reading.root());
  }

  private static String describe(Site site) {
    ServerSettings settings = new ServerSettings(site);
    List<String> lines =
        new ArrayList<>(ServerSettings.commands(Target.SERVER, "", settings.ofServer()));
    site.queues()
        .forEach(
            queue ->
                lines.addAll(
                    ServerSettings.commands(Target.QUEUE, queue.name(), settings.of(queue))));
    site.nodes()
        .forEach(
            node ->
                lines.addAll(ServerSettings.commands(Target.NODE, node.name(), settings.of(node))));
    return String.join("\n", lines);
  }

  private static Queue changed(Site site, Site before, Queue after) {
    return site.queue(after.name())
        .map(
            own ->
                new Queue(
                    own.name(),
                    own.origin(),
                    changed(
                        own.settings(),
                        before.queue(own.name()).orElseThrow().settings(),
                        after.settings())))
        .orElse(after);
  }

  private static Node changed(Site site, Site before, Node after) {
    return site.node(after.name())
        .map(
            own -> {
              Settings<Node> settings =
                  changed(
                      own.settings(),
                      before.node(own.name()).orElseThrow().settings(),
                      after.settings());
              // With another number of slots, they are no longer the machine's cores and threads.
              return new Node(
                  own.name(),
                  own.origin(),
                  after.cpus() == own.cpus() ? settings : settings.without(Node.TOPOLOGY));
            })
        .orElse(after);
  }

  private static <O> Settings<O> changed(Settings<O> own, Settings<O> before, Settings<O> after) {
    Settings<O> kept = own;
    Settings<O> added = after;
    for (Key<O, ?> key : before.keys()) {
      if (before.get(key).equals(after.get(key))) {
        added = added.without(key);
      } else {
        kept = kept.without(key);
      }
    }
    return kept.overlaidWith(added);
  }
}
