package org.qferry.local;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.qferry.cluster.SiteSource;
import org.qferry.model.cluster.SiteChange;
import org.qferry.model.site.Site;
import org.qferry.model.source.Origin;

/**
 * A site as its files have it, and the changes that its managers have made since.
 *
 * @param asRead the files, and the changes that are commands
 */
record LiveSite(SiteSource source, Site asRead, List<SiteChange> changes) {
  private static final Origin A_MANAGER = new Origin.CommandLine("of a manager's command");

  static LiveSite read(SiteSource source, List<SiteChange> changes) throws IOException {
    Site site =
        source.read(
            changes.stream()
                .flatMap(
                    change ->
                        change instanceof SiteChange.Commands commands
                            ? Stream.of(commands.text())
                            : Stream.empty())
                .toList());
    if (!site.has(Site.SERVER_NAME)) {
      site =
          site.with(Site.SERVER_NAME, ThisMachine.hostName(), new Origin.Default("this machine"));
    }
    return new LiveSite(source, site, changes);
  }

  LiveSite reread() throws IOException {
    return read(source, changes);
  }

  LiveSite amended(List<SiteChange> added) throws IOException {
    List<SiteChange> all = new ArrayList<>(changes);
    for (SiteChange change : added) {
      all.removeIf(change::replaces);
      all.add(change);
    }
    return added.stream().anyMatch(SiteChange.Commands.class::isInstance)
        ? read(source, all)
        : new LiveSite(source, asRead, all);
  }

  Site site() {
    Site site = asRead;
    for (SiteChange change : changes) {
      site = change.applyTo(site, A_MANAGER);
    }
    return site;
  }
}
