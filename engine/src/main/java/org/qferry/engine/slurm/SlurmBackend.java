package org.qferry.engine.slurm;

import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.qferry.engine.cluster.Caller;
import org.qferry.engine.slurm.command.Slurm;
import org.qferry.engine.slurm.record.DeferredEntries;
import org.qferry.engine.slurm.site.SiteCache;
import org.qferry.engine.slurm.site.SiteFiles;
import org.qferry.engine.slurm.status.Recall;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.user.Account;

/**
 * What lasts from one command to the next. All of it can be asked for again: Slurm holds the queue,
 * and the records are in their owners' homes.
 */
public final class SlurmBackend {
  private final SlurmSetup setup;
  private final Optional<SiteFiles> files;
  private final Map<Viewer, Recall> recalls = new ConcurrentHashMap<>();
  private final Map<Path, DeferredEntries> deferred = new ConcurrentHashMap<>();
  private final Map<Viewer, SiteCache> sites = new ConcurrentHashMap<>();

  /** An account, and the cluster that its variables lead to. */
  private record Viewer(long uid, Optional<String> configuration, Optional<String> server) {
    Viewer(Caller caller) {
      this(
          caller.account().uid(),
          caller.environment().get("SLURM_CONF"),
          caller.environment().get("SLURM_CONF_SERVER"));
    }
  }

  public SlurmBackend(SlurmSetup setup) throws IOException {
    this.setup = setup;
    this.files =
        setup.site().isEmpty()
            ? Optional.empty()
            : Optional.of(new SiteFiles(setup.site().get(), setup.home().directory()));
  }

  /** For one command. It fails with {@link UncheckedIOException} when Slurm does not answer. */
  public Cluster clusterFor(Caller caller) {
    return new SlurmCluster(this, new Slurm(caller, setup.serversPath()));
  }

  /** Slurm's own program of this name. */
  public Path program(Caller caller, String name) throws IOException {
    return new Slurm(caller, setup.serversPath()).program(name);
  }

  public boolean forwardsX11(Caller caller) throws IOException {
    return siteCache(caller)
        .get(
            new Slurm(caller, setup.serversPath()),
            files.map(SiteFiles::site),
            setup.clock().instant())
        .config()
        .forwardsX11();
  }

  SlurmSetup setup() {
    return setup;
  }

  Optional<SiteFiles> files() {
    return files;
  }

  Recall recall(Caller caller) {
    return recalls.computeIfAbsent(
        new Viewer(caller), viewer -> new Recall(setup.accounts(), this::deferred));
  }

  private DeferredEntries deferred(Account owner, String cluster) {
    // The cluster's name comes through the caller's own process, which could make it up.
    String name = owner.uid() + "-" + URLEncoder.encode(cluster, StandardCharsets.UTF_8);
    return deferred.computeIfAbsent(
        setup.home().directory().resolve("deferred-records").resolve(name), DeferredEntries::new);
  }

  SiteCache siteCache(Caller caller) {
    return sites.computeIfAbsent(new Viewer(caller), viewer -> new SiteCache());
  }

  void siteHasChanged() {
    sites.clear();
  }
}
