package org.qferry.slurm;

import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.qferry.cluster.Caller;
import org.qferry.cluster.CheckedCluster;
import org.qferry.model.Bytes;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.cluster.JobLog;
import org.qferry.model.source.SourceFile;
import org.qferry.model.user.Account;
import org.qferry.slurm.admin.SavedBySite;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.log.LogWriter;
import org.qferry.slurm.record.DeferredEntries;
import org.qferry.slurm.sharing.SharedQueue;
import org.qferry.slurm.site.OldSite;
import org.qferry.slurm.site.SiteCache;
import org.qferry.slurm.status.QueueQuery;
import org.qferry.slurm.status.UserCache;

/**
 * What lasts from one command to the next. All of it can be asked for again: Slurm holds the queue,
 * and the records are in their owners' homes.
 */
public final class SlurmService {
  private final SlurmSetup setup;
  private final Optional<OldSite> files;
  private final LogWriter logWriter;
  private final Optional<StoredCommands> stored;

  /** What Slurm has told the server itself. No caller can have made it up. */
  private final SiteCache own;

  private final SharedQueue sharedQueue;
  private final Map<Viewer, UserCache> userCaches = new ConcurrentHashMap<>();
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

  public SlurmService(SlurmSetup setup) throws IOException {
    this.setup = setup;
    this.logWriter = new LogWriter(setup.shared(), setup.clock());
    this.files =
        setup.site().isEmpty() ? Optional.empty() : Optional.of(new OldSite(setup.site().get()));
    this.own = new SiteCache(files);
    this.sharedQueue = new SharedQueue(setup.server(), setup.serversPath(), new QueueQuery());
    this.stored =
        files.isEmpty()
            ? Optional.empty()
            : Optional.of(new StoredCommands(setup.home().directory(), files.get().name()));
    try {
      if (files.isPresent() && appliedFiles().isEmpty()) {
        noteApplied(files.get().files());
      }
    } catch (IOException e) {
      // A server must be able to start on a full disk. It then goes by the files that it has read.
    }
  }

  /** For one command. It fails with {@link UncheckedIOException} when Slurm does not answer. */
  public Cluster clusterFor(Caller caller) {
    return new CheckedCluster(
        new SlurmBackend(this, new Slurm(caller, setup.serversPath())), caller, setup.shared());
  }

  /** Brings the logs up to date, for root. Returns how long it may be until the next time. */
  public Duration writeLogs(Caller root, List<JobLog> logs) throws IOException {
    return new SlurmBackend(this, new Slurm(root, setup.serversPath())).writeLogs(logs);
  }

  /** Slurm's own program of this name. */
  public Path program(Caller caller, String name) throws IOException {
    return new Slurm(caller, setup.serversPath()).program(name);
  }

  public boolean forwardsX11(Caller caller) throws IOException {
    return siteCache(caller)
        .get(new Slurm(caller, setup.serversPath()), setup.clock().instant())
        .config()
        .forwardsX11();
  }

  /** Something may have been done to the jobs, so that answers from before are out of date. */
  public void noteChange() {
    sharedQueue.noteChange();
  }

  Optional<SharedQueue> sharedQueue() {
    return Optional.of(sharedQueue).filter(queue -> setup.reusesAnswers());
  }

  LogWriter logWriter() {
    return logWriter;
  }

  public SlurmSetup setup() {
    return setup;
  }

  Optional<OldSite> files() {
    return files;
  }

  UserCache userCache(Caller caller) {
    return userCaches.computeIfAbsent(
        new Viewer(caller), viewer -> new UserCache(setup.accounts(), this::deferred));
  }

  private DeferredEntries deferred(Account owner, String cluster) {
    // The cluster's name comes through the caller's own process, which could make it up.
    String name = owner.uid() + "-" + URLEncoder.encode(cluster, StandardCharsets.UTF_8);
    return deferred.computeIfAbsent(
        setup.home().directory().resolve("deferred-records").resolve(name), DeferredEntries::new);
  }

  SiteCache siteCache(Caller caller) {
    return sites.computeIfAbsent(new Viewer(caller), viewer -> new SiteCache(files));
  }

  void siteHasChanged() {
    sites.values().forEach(SiteCache::expire);
    own.expire();
    noteChange();
  }

  Optional<StoredCommands> stored() {
    return stored;
  }

  /** With a shared server's own rights, unless the caller is root. */
  Administration administration(Slurm callers) {
    return setup
        .server()
        .filter(server -> !callers.caller().account().isRoot())
        .map(
            server ->
                new Administration(
                    this, callers.askingThrough(new Slurm(server, setup.serversPath())), own))
        .orElseGet(() -> new Administration(this, callers, siteCache(callers.caller())));
  }

  /** The old files as they were when their changes last went to Slurm. */
  Optional<List<SourceFile>> appliedFiles() throws IOException {
    return SavedBySite.files(setup.home().directory())
        .get(files.orElseThrow().name())
        .map(
            all ->
                all.entrySet().stream()
                    .map(file -> new SourceFile(file.getKey(), Bytes.ofRaw(file.getValue())))
                    .toList());
  }

  void noteApplied(List<SourceFile> read) throws IOException {
    Map<String, String> texts = new TreeMap<>();
    read.forEach(file -> texts.put(file.path(), file.raw()));
    SavedBySite.files(setup.home().directory()).put(files.orElseThrow().name(), Optional.of(texts));
  }
}
