package org.qferry.shims.maui.policy;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.qferry.model.cluster.Reports;
import org.qferry.model.job.RefusedException;
import org.qferry.model.report.FairShare;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.site.policy.Share;
import org.qferry.model.source.Origin;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.maui.view.MauiJob;
import org.qferry.shims.maui.view.MauiText;
import org.qferry.shims.text.Text;

/**
 * {@code diagnose -f}.
 *
 * @param windows how many intervals count, their length, and what each counts for against the next
 */
public record FairshareTable(List<String> windows, String policy, Map<Scope, Line> parties) {
  private static final List<Scope.Dimension> KINDS =
      List.of(
          Scope.Dimension.USER,
          Scope.Dimension.GROUP,
          Scope.Dimension.ACCOUNT,
          Scope.Dimension.QOS,
          Scope.Dimension.QUEUE);

  /**
   * @param used in percent
   */
  public record Line(double used, Optional<Share> share) {}

  /** As they are printed. None where no shares are in force. */
  public static Map<Scope, String> targets(ShimCall call) {
    Map<Scope, String> targets = new HashMap<>();
    try {
      of(call)
          .parties
          .forEach(
              (party, line) ->
                  line.share()
                      .ifPresent(
                          share -> targets.put(party, CredentialTables.target(share).strip())));
      return targets;
    } catch (RefusedException noShares) {
      return Map.of();
    }
  }

  static FairshareTable of(ShimCall call) throws RefusedException {
    Optional<Reports> reports = call.cluster().reports();
    return reports.isPresent()
        ? of(reports.get().fairShare())
        : of(call.site(), call.cluster().schedule().usage());
  }

  private static FairshareTable of(Site site, Map<Scope, Double> usage) {
    Map<Scope, Share> shares = new HashMap<>();
    site.list(Policy.SHARES).forEach(share -> shares.putIfAbsent(share.scope(), share));
    Map<Scope, Line> parties = new HashMap<>();
    Stream.concat(usage.keySet().stream(), shares.keySet().stream())
        .filter(party -> !party.names().containsValue(Scope.EACH))
        .forEach(
            party ->
                parties.put(
                    party,
                    new Line(
                        usage.getOrDefault(party, 0.0),
                        party.andWider().stream()
                            .filter(shares::containsKey)
                            .findFirst()
                            .map(shares::get))));
    return new FairshareTable(
        Stream.of("FSDEPTH", "FSINTERVAL", "FSDECAY")
            .map(CredentialTables.fairshareWindows(site)::get)
            .toList(),
        CredentialTables.fairsharePolicy(site),
        parties);
  }

  /** Slurm lets use fade steadily, which is as if endless intervals each counted half the next. */
  private static FairshareTable of(FairShare slurm) {
    Origin origin = new Origin.Default("Slurm");
    Map<Scope, Line> parties = new HashMap<>();
    slurm
        .parties()
        .forEach(
            (party, standing) ->
                parties.put(
                    party,
                    new Line(
                        standing.used(),
                        standing.target().stream()
                            .mapToObj(target -> new Share(party, target, Share.Kind.TARGET, origin))
                            .findFirst())));
    return new FairshareTable(
        slurm
            .halfLife()
            .map(time -> List.of("INFINITY", MauiText.time(time), "0.50"))
            .orElse(List.of("1", "INFINITY", "1.00")),
        slurm.steersPriority() ? "DEDICATEDPS" : MauiText.NONE,
        parties);
  }

  void print(ShimCall call) {
    call.println("FairShare Information\n");
    call.printLine("Depth: %s intervals   Interval Length: %s   Decay Rate: %s", windows.toArray());
    call.println("\nFS Policy: " + policy + "\n\nFSInterval        %     Target");
    for (Scope.Dimension kind : KINDS) {
      SortedMap<String, Line> lines = new TreeMap<>();
      parties.forEach(
          (party, line) -> {
            if (party.isBy(kind)) {
              lines.put(party.name(kind).orElseThrow(), line);
            }
          });
      if (!lines.isEmpty()) {
        call.println("\n" + MauiJob.kind(kind).toUpperCase(Locale.ROOT) + "\n-------------");
      }
      lines.forEach(
          (name, line) -> {
            String label =
                Text.plain(name)
                    + (line.share().filter(aim -> misses(aim, line.used())).isPresent() ? "*" : "");
            String target = line.share().map(CredentialTables::target).orElse("-------");
            call.println(
                Text.format("%-14s %7.2f %7s", label, line.used(), target).stripTrailing());
          });
    }
    call.println("");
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
