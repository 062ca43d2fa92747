package org.qferry.shims.maui.policy;

import static java.util.stream.Collectors.joining;
import static org.qferry.shims.maui.view.MauiText.format;

import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Party;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.site.policy.Share;
import org.qferry.shims.maui.view.MauiJob;
import org.qferry.shims.maui.view.MauiText;
import org.qferry.shims.text.Text;

/** diagnose's reports on users, groups, accounts, qualities of service and classes. */
final class Parties {
  private static final List<Scope.Dimension> KINDS =
      List.of(
          Scope.Dimension.USER,
          Scope.Dimension.GROUP,
          Scope.Dimension.ACCOUNT,
          Scope.Dimension.QOS,
          Scope.Dimension.QUEUE);

  private final Site site;
  private final Map<Scope, Double> usage;
  private final PrintStream out;

  Parties(Cluster cluster, PrintStream out) {
    this.site = cluster.site();
    this.usage = cluster.schedule().usage();
    this.out = out;
  }

  static String fairsharePolicy(Site site) {
    return site.get(Policy.USAGE)
        .map(
            usage ->
                switch (usage) {
                      case CPU_TIME_HELD -> "DEDICATEDPS";
                      case CPU_EQUIVALENTS_HELD -> "DEDICATEDPES";
                      case CPU_TIME_USED -> "UTILIZEDPS";
                    }
                    + (site.is(Policy.RELATIVE_SHARES) ? "%" : ""))
        .orElse(MauiText.NONE);
  }

  static Map<String, String> fairshareWindows(Site site) {
    return Map.of(
        "FSDEPTH", site.get(Policy.USAGE_WINDOWS_KEPT).orElse(8).toString(),
        "FSINTERVAL", MauiText.time(site.get(Policy.USAGE_WINDOW).orElse(Duration.ofHours(12))),
        "FSDECAY", format("%.2f", site.get(Policy.USAGE_DECAY).orElse(1.0)));
  }

  void printFairshare() {
    Map<String, String> windows = fairshareWindows(site);
    out.println("FairShare Information\n");
    out.println(
        "Depth: "
            + windows.get("FSDEPTH")
            + " intervals   Interval Length: "
            + windows.get("FSINTERVAL")
            + "   Decay Rate: "
            + windows.get("FSDECAY"));
    out.println("\nFS Policy: " + fairsharePolicy(site) + "\n\nFSInterval        %     Target");
    for (Scope.Dimension kind : KINDS) {
      SortedSet<String> names = names(kind);
      names.removeIf(
          name ->
              name.equals(Scope.EACH)
                  || (share(kind, name).isEmpty() && !usage.containsKey(Scope.of(kind, name))));
      if (!names.isEmpty()) {
        out.println("\n" + MauiJob.kind(kind).toUpperCase(Locale.ROOT) + "\n-------------");
      }
      for (String name : names) {
        double used = usage.getOrDefault(Scope.of(kind, name), 0.0);
        Optional<Share> share = share(kind, name).or(() -> share(kind, Scope.EACH));
        out.println(
            format(
                    "%-14s %7.2f %7s",
                    Text.plain(name)
                        + (share.filter(aim -> misses(aim, used)).isPresent() ? "*" : ""),
                    used,
                    share.map(Parties::target).orElse("-------"))
                .stripTrailing());
      }
    }
    out.println();
  }

  void printLimits(Scope.Dimension kind, Predicate<String> isNamed) {
    out.println("evaluating " + MauiJob.kind(kind) + " information");
    out.println(format("%-16s %8s %8s  %s\n", "Name", "Priority", "Target", "Limits"));
    for (String name : names(kind)) {
      if (isNamed.test(name)) {
        long priority =
            site.list(Policy.PARTIES).stream()
                .filter(party -> party.kind() == kind && party.name().equals(name))
                .flatMap(party -> party.get(Party.PRIORITY).stream())
                .findFirst()
                .or(
                    () ->
                        site.queue(name)
                            .filter(queue -> kind == Scope.Dimension.QUEUE)
                            .flatMap(queue -> queue.get(Queue.PRIORITY))
                            .map(Integer::longValue))
                .orElse(0L);
        String limits =
            site.list(Policy.QUOTAS).stream()
                .filter(quota -> quota.scope().equals(Scope.of(kind, name)))
                .map(
                    quota ->
                        MauiJob.limitName(quota)
                            + "="
                            + (quota.softLimit().isPresent()
                                ? quota.softLimit().getAsLong() + ","
                                : "")
                            + quota.limit())
                .collect(joining(" "));
        out.println(
            format(
                "%-16s %8d %8s  %s",
                name.equals(Scope.EACH) ? "DEFAULT" : Text.plain(name),
                priority,
                share(kind, name).map(Parties::target).orElse("0.00 "),
                limits.isEmpty() ? MauiText.NONE : limits));
      }
    }
    out.println();
  }

  /** Those that the policy names, and those that have run jobs. */
  private SortedSet<String> names(Scope.Dimension kind) {
    SortedSet<String> names = new TreeSet<>();
    Stream.of(
            usage.keySet().stream(),
            site.list(Policy.SHARES).stream().map(Share::scope),
            site.list(Policy.QUOTAS).stream().map(Quota::scope),
            site.list(Policy.PARTIES).stream().map(party -> Scope.of(party.kind(), party.name())),
            site.queues().stream().map(queue -> Scope.of(Scope.Dimension.QUEUE, queue.name())))
        .flatMap(scopes -> scopes)
        .filter(scope -> scope.isBy(kind))
        .forEach(scope -> names.add(scope.name(kind).orElseThrow()));
    return names;
  }

  private Optional<Share> share(Scope.Dimension kind, String name) {
    return site.list(Policy.SHARES).stream()
        .filter(share -> share.scope().equals(Scope.of(kind, name)))
        .findFirst();
  }

  private static String target(Share share) {
    return format("%.2f", share.amount())
        + switch (share.kind()) {
          case FLOOR -> "+";
          case CEILING -> "-";
          case TARGET, PARTS -> " ";
        };
  }

  private static boolean misses(Share share, double used) {
    return switch (share.kind()) {
      case FLOOR -> used < share.amount();
      case CEILING -> used > share.amount();
      case TARGET -> Math.abs(used - share.amount()) > 5;
      case PARTS -> false;
    };
  }
}
