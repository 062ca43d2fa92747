package org.qferry.scheduler.policy;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.site.policy.Scope.Dimension;
import org.qferry.model.site.policy.Share;

/**
 * Slurm's Fair Tree, for a tree of two levels. Accounts are ranked by their shares over their use,
 * and within each its users likewise; a user's factor is their rank, from 1 for the first down. The
 * tree is of those who have had jobs.
 */
final class FairTree {
  private final Map<Scope, Double> usage;
  private final Map<Scope, Double> shares = new HashMap<>();
  private final Map<Association, Double> factors = new HashMap<>();

  /** A user, under one account, which a set of credentials has as its own group. */
  record Association(Scope account, Scope user) {
    static Association of(JobCredentials credentials) {
      return new Association(
          Scope.of(Dimension.GROUP, credentials.name(Dimension.GROUP).orElse("")),
          Scope.of(Dimension.USER, credentials.user()));
    }
  }

  private record Level(Association association, double account, double user) {}

  FairTree(Site site, Collection<Association> associations, Map<Scope, Double> usage) {
    this.usage = usage;
    site.list(Policy.SHARES)
        .forEach(
            share ->
                shares.put(
                    share
                        .scope()
                        .name(Dimension.ACCOUNT)
                        .map(name -> Scope.of(Dimension.GROUP, name))
                        .orElse(share.scope()),
                    share.amount()));
    shareTheRest(site, associations.stream().map(Association::account).distinct().toList());
    shareTheRest(site, associations.stream().map(Association::user).distinct().toList());
    Comparator<Level> order =
        Comparator.comparingDouble(Level::account).thenComparingDouble(Level::user).reversed();
    List<Level> levels =
        associations.stream()
            .map(it -> new Level(it, level(it.account()), level(it.user())))
            .sorted(order)
            .toList();
    int rank = levels.size();
    for (int i = 0; i < levels.size(); i++) {
      rank =
          i > 0 && order.compare(levels.get(i - 1), levels.get(i)) == 0 ? rank : levels.size() - i;
      factors.put(levels.get(i).association(), (double) rank / levels.size());
    }
  }

  /**
   * Whoever is not named has what "each" has, or a part of what is left for the rest, or else one
   * share.
   */
  private void shareTheRest(Site site, List<Scope> parties) {
    List<Scope> unnamed = parties.stream().filter(party -> !shares.containsKey(party)).toList();
    if (!unnamed.isEmpty()) {
      Scope each =
          Scope.of(
              unnamed.get(0).isBy(Dimension.USER) ? Dimension.USER : Dimension.GROUP, Scope.EACH);
      double rest =
          site.list(Policy.SHARES_OF_THE_REST).stream()
              .filter(share -> share.scope().equals(each))
              .mapToDouble(Share::amount)
              .sum();
      double own = shares.getOrDefault(each, Math.floor(rest / unnamed.size()) + 1);
      unnamed.forEach(party -> shares.put(party, own));
    }
  }

  private double level(Scope party) {
    double own = shares.getOrDefault(party, 1.0);
    return own <= 0 ? 0 : own / usage.getOrDefault(party, 0.0);
  }

  /** One that is not in the tree has used nothing. */
  double factor(Association association) {
    return factors.getOrDefault(association, 1.0);
  }
}
