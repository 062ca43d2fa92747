package org.qferry.slurm.site;

import java.io.File;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.qferry.cluster.wrapper.Mailer;
import org.qferry.dialects.site.ledger.Ledger;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Node;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.Settings;
import org.qferry.scheduler.admission.Admission;
import org.qferry.scheduler.capacity.SiteIndex;
import org.qferry.sites.convert.slurm.policy.NoWalltimeQos;
import org.qferry.slurm.command.SlurmFields;
import org.qferry.slurm.policy.Converted;
import org.qferry.slurm.policy.LiveSlurm;
import org.qferry.slurm.policy.SiteInForce;
import org.qferry.slurm.policy.SlurmPolicy;

/** The site that a command sees, and what it takes to speak of it to Slurm. */
public final class ClusterSite implements TargetCluster {
  /** Stands for the default partition, where the caller may not know its name. */
  public static final String UNSEEN_DEFAULT = "(default)";

  private final Converted base;
  private final Config config;
  private final LiveSlurm live;
  private final SiteInForce inForce;
  private final Set<String> nodeNames;
  private final Site site;
  private @Nullable Admission admission;
  private @Nullable Admission routing;

  public ClusterSite(Converted base, Config config, LiveSlurm live) {
    this(base, config, live, SiteInForce.of(base, live));
  }

  private ClusterSite(Converted base, Config config, LiveSlurm live, SiteInForce inForce) {
    this.base = base;
    this.config = config;
    this.live = live;
    this.inForce = inForce;
    nodeNames = Set.copyOf(live.nodeNames());
    Site held = inForce.site();
    Settings<Site> named =
        held.settings().withDefault(Site.SERVER_NAME, config.controller(), SlurmPolicy.SLURM);
    site =
        new Site(
            held.dialect(),
            hasFiles()
                ? named
                : named.with(Site.CLUSTER_NAME, config.clusterName(), SlurmPolicy.SLURM),
            held.nodes(),
            held.queues());
  }

  /** This cluster, for jobs that an old site's own rules have admitted. */
  public ClusterSite under(Site old) {
    Set<String> known =
        old.nodes().stream().map(node -> SlurmNames.node(node.name())).collect(Collectors.toSet());
    List<Node> nodes =
        Stream.concat(
                old.nodes().stream(),
                site.nodes().stream().filter(node -> !known.contains(node.name())))
            .toList();
    return new ClusterSite(
        Converted.unchanged(old, new Ledger()),
        config,
        live,
        new SiteInForce(
            new Site(old.dialect(), old.settings(), nodes, old.queues()),
            inForce.limits(),
            false,
            List.of()));
  }

  @Override
  public Site site() {
    return site;
  }

  public Config config() {
    return config;
  }

  /** If not, Slurm alone decides what is admitted. */
  public boolean hasFiles() {
    return !base.equals(Converted.NONE);
  }

  public Converted base() {
    return base;
  }

  public LiveSlurm live() {
    return live;
  }

  public SiteInForce inForce() {
    return inForce;
  }

  public boolean showsPartitions() {
    return live.showsPartitions();
  }

  public boolean showsNodes() {
    return live.nodes().isPresent();
  }

  /** Whether Slurm has it, as far as the caller can tell. */
  public boolean hasPartition(String queue) {
    return !showsPartitions() || live.policy().partitions().containsKey(partition(queue));
  }

  /** It keeps answers from call to call, so lock it while using it. */
  public synchronized Admission admission() {
    if (admission == null) {
      admission = new Admission(new SiteIndex(site));
    }
    return admission;
  }

  /**
   * On a hand-written Slurm, one that has the old site's limits on jobs' sizes, by which its routes
   * chose. Lock it too.
   */
  public synchronized Optional<Admission> routing() {
    if (routing == null && inForce.isHandWritten()) {
      Site asBefore = site;
      for (Queue old : base.old().queues()) {
        asBefore =
            asBefore.withQueue(
                old.name(), queue -> queue.with(Queue.MAXIMUM, old.maximum(), old.origin()));
      }
      routing = new Admission(new SiteIndex(asBefore));
    }
    return Optional.ofNullable(routing);
  }

  @Override
  public boolean hasNode(String host) {
    return showsNodes()
        ? nodeNames.contains(SlurmNames.node(host))
        : TargetCluster.super.hasNode(host);
  }

  @Override
  public boolean routesFrom(String queue) {
    return config.hasJobSubmitScript()
        && site.queue(queue).filter(Queue::routes).isPresent()
        && hasPartition(queue);
  }

  @Override
  public Optional<Mailer> mailer() {
    return Optional.of(Mailer.of(site)).filter(mailer -> new File(mailer.program()).canExecute());
  }

  /** Whether Slurm either lets a job with that QOS run there with no time limit, or refuses it. */
  public boolean offersNoWalltimeQos(String queue) {
    return config.hasAccounting()
        && live.policy().setting("EnforcePartLimits").equals("ALL")
        && live.policy()
            .table()
            .flatMap(
                table -> table.get(List.of("queues", partition(queue), NoWalltimeQos.TABLE_KEY)))
            .isPresent();
  }

  /** Whether it was made from these. */
  public boolean isOf(Converted files, LiveSlurm slurm) {
    return live.equals(slurm) && base().equals(files);
  }

  /** As scontrol takes it. */
  public String longestTime(String queue) {
    Optional<Duration> longest =
        showsPartitions()
            ? SlurmFields.time(live.policy().setting(partition(queue), "MaxTime"))
            : site.queue(queue).flatMap(found -> found.maximum().get(Bounds.WALLTIME));
    return longest.map(time -> Long.toString(SlurmFields.minutes(time))).orElse("UNLIMITED");
  }

  @Override
  public String partition(String queue) {
    return live.policy().partitions().containsKey(queue) || !hasFiles()
        ? queue
        : SlurmNames.partition(queue);
  }

  public String queue(String partition) {
    return site.queue(partition).isPresent()
        ? partition
        : site.queues().stream()
            .map(Queue::name)
            .filter(name -> SlurmNames.partition(name).equals(partition))
            .findFirst()
            .orElse(partition);
  }
}
