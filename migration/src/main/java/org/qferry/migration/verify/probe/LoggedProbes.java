package org.qferry.migration.verify.probe;

import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.qferry.migration.history.History;
import org.qferry.migration.history.LoggedJob;
import org.qferry.model.site.Site;
import org.qferry.model.user.Account;
import org.qferry.slurm.command.SlurmFields;

/**
 * The distinct requests of a site's history.
 *
 * @param probes the most frequent first
 * @param leftOut how many more there are
 */
public record LoggedProbes(List<Probe> probes, int leftOut) {
  private static final int MOST = 1000;

  /** A job of a user who is gone is sent by one who is in its group, or else by the first. */
  public static LoggedProbes of(
      History history, Site site, Mentions mentions, List<Account> users) {
    Map<String, Account> byName = new HashMap<>();
    Map<String, Account> byGroup = new HashMap<>();
    Map<Account, Account> kinds = mentions.kindsOf(users);
    for (Account user : users) {
      byName.put(user.user(), kinds.get(user));
      byGroup.putIfAbsent(user.group(), kinds.get(user));
    }
    Map<Probe, Integer> counts = new LinkedHashMap<>();
    for (LoggedJob job : history.jobs()) {
      Account user =
          byName.getOrDefault(
              job.owner().user(), byGroup.getOrDefault(job.owner().group(), users.get(0)));
      Probe probe = new Probe(user, Map.of(), job.ask().options(), List.of());
      if (site.queue(job.ask().queue()).isPresent()) {
        probe = probe.with(Wish.QUEUE, job.ask().queue());
      }
      if (job.timeLimit() > 0) {
        probe = probe.with(Wish.MINUTES, SlurmFields.minutes(Duration.ofSeconds(job.timeLimit())));
      }
      if (!job.owner().account().isEmpty()) {
        probe = probe.with(Wish.ACCOUNT, job.owner().account());
      }
      counts.merge(probe, 1, Integer::sum);
    }
    return new LoggedProbes(
        counts.entrySet().stream()
            .sorted(Map.Entry.<Probe, Integer>comparingByValue().reversed())
            .limit(MOST)
            .map(Map.Entry::getKey)
            .toList(),
        Math.max(0, counts.size() - MOST));
  }
}
