package org.qferry.slurm;

import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.qferry.model.cluster.SiteDetail;
import org.qferry.model.site.Site;
import org.qferry.model.source.Key;
import org.qferry.model.user.Account;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.site.ClusterSite;
import org.qferry.slurm.site.SiteCache;
import org.qferry.slurm.status.Listing;
import org.qferry.slurm.submit.SlurmAdmission;

/**
 * The site and its jobs, as one command has them. What it has asked once, it does not ask again.
 */
final class SlurmView {
  private final SlurmService service;
  private final Slurm callers;
  private final Clock clock;
  private Slurm slurm;
  private SiteCache cache;
  private @Nullable SlurmAdmission admission;
  private boolean isFresh;
  private boolean hasFreshLimits;

  SlurmView(SlurmService service, Slurm callers) {
    this.service = service;
    this.callers = callers;
    this.clock = service.setup().clock();
    this.slurm = callers;
    this.cache = service.siteCache(callers.caller());
  }

  SlurmAdmission admission() throws IOException {
    return admission != null ? admission : read(false);
  }

  ClusterSite refresh(SiteDetail detail) throws IOException {
    if (!isFresh) {
      read(true);
    }
    if (detail == SiteDetail.WITH_LIMITS && !hasFreshLimits) {
      hasFreshLimits = true;
      keep(cache.refreshLimits(slurm, admission().site(), clock.instant()));
    }
    return admission().site();
  }

  ClusterSite withCurrentNodes() throws IOException {
    ClusterSite site = admission().site();
    return isFresh ? site : keep(cache.refreshNodes(slurm, site)).site();
  }

  void forget() {
    admission = null;
    isFresh = false;
    hasFreshLimits = false;
  }

  private SlurmAdmission read(boolean afresh) throws IOException {
    Optional<StoredCommands> due =
        service.stored().filter(stored -> stored.areDue() && !callers.isDryRun());
    if (due.isPresent()) {
      due.get().carryOver(service.administration(callers));
    }
    ClusterSite site =
        afresh ? cache.refresh(slurm, clock.instant()) : cache.get(slurm, clock.instant());
    isFresh = afresh;
    Account account = callers.caller().account();
    if (slurm.equals(callers)
        && service.setup().server().isPresent()
        && !account.isRoot()
        && isListed(account, site, Site.OPERATORS)) {
      // Slurm gives an operator fewer rights than the old systems did, and none without slurmdbd.
      Administration server = service.administration(callers);
      ClusterSite trusted = server.current();
      if (isListed(account, trusted, Site.OPERATORS)) {
        slurm = server.slurm();
        cache = server.cache();
        site = trusted;
      }
    }
    admission =
        new SlurmAdmission(
            slurm, site, new Listing(slurm, site, service.userCache(callers.caller()), clock));
    return admission;
  }

  /** Whether the account is on this list, or is a manager. */
  static boolean isListed(Account account, ClusterSite site, Key<Site, List<String>> list) {
    return Stream.of(list, Site.MANAGERS)
        .anyMatch(key -> site.site().list(key).contains(account.user()));
  }

  private SlurmAdmission keep(ClusterSite site) throws IOException {
    admission = new SlurmAdmission(slurm, site, admission().listing());
    return admission;
  }
}
