package org.qferry.shims.maui.policy;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Party;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.site.policy.Share;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.maui.view.MauiJob;
import org.qferry.shims.maui.view.MauiText;
import org.qferry.shims.text.Text;

/** diagnose's reports on users, groups, accounts, qualities of service and classes. */
record CredentialTables(ShimCall call, Site site, Map<Scope, Double> usage) {

  CredentialTables(ShimCall call) {
    this(call, call.site(), call.cluster().schedule().usage());
  }

  static String fairsharePolicy(Site site) {
    if (!site.has(Policy.USAGE)) {
      return MauiText.NONE;
    }
    String relative = site.is(Policy.RELATIVE_SHARES) ? "%" : "";
    return switch (site.get(Policy.USAGE).orElseThrow()) {
      case CPU_TIME_HELD -> "DEDICATEDPS" + relative;
      case CPU_EQUIVALENTS_HELD -> "DEDICATEDPES" + relative;
      case CPU_TIME_USED -> "UTILIZEDPS" + relative;
    };
  }

  static Map<String, String> fairshareWindows(Site site) {
    return Map.of(
        "FSDEPTH", site.get(Policy.USAGE_WINDOWS_KEPT).orElse(8).toString(),
        "FSINTERVAL", MauiText.time(site.get(Policy.USAGE_WINDOW).orElse(Duration.ofHours(12))),
        "FSDECAY", Text.format("%.2f", site.get(Policy.USAGE_DECAY).orElse(1.0)));
  }

  void printLimits(Scope.Dimension kind, Predicate<String> isNamed) {
    String layout = "%-16s %8s %8s  %s";
    call.println("evaluating " + MauiJob.kind(kind) + " information");
    call.println(Text.header(layout, "Name Priority Target Limits") + "\n");
    for (String name : names(kind).stream().filter(isNamed).toList()) {
      String limits =
          site.list(Policy.QUOTAS).stream()
              .filter(quota -> quota.scope().equals(Scope.of(kind, name)))
              .map(CredentialTables::limit)
              .collect(joining(" "));
      call.printLine(
          layout,
          name.equals(Scope.EACH) ? "DEFAULT" : Text.plain(name),
          priority(kind, name),
          share(kind, name).map(CredentialTables::target).orElse("0.00 "),
          limits.isEmpty() ? MauiText.NONE : limits);
    }
    call.println("");
  }

  private long priority(Scope.Dimension kind, String name) {
    Optional<Queue> queue = site.queue(name).filter(found -> kind == Scope.Dimension.QUEUE);
    return site.list(Policy.PARTIES).stream()
        .filter(party -> party.kind() == kind && party.name().equals(name))
        .flatMap(party -> party.get(Party.PRIORITY).stream())
        .findFirst()
        .orElse(queue.flatMap(found -> found.get(Queue.PRIORITY)).orElse(0).longValue());
  }

  private static String limit(Quota quota) {
    String soft = quota.softLimit().isPresent() ? quota.softLimit().getAsLong() + "," : "";
    return MauiJob.limitName(quota) + "=" + soft + quota.limit();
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

  static String target(Share share) {
    return Text.format("%.2f", share.amount())
        + switch (share.kind()) {
          case FLOOR -> "+";
          case CEILING -> "-";
          case TARGET, PARTS -> " ";
        };
  }
}
