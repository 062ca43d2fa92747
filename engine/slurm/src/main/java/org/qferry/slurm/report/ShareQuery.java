package org.qferry.slurm.report;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import org.qferry.model.report.FairShare;
import org.qferry.model.site.policy.Scope;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.command.SlurmFields;
import org.qferry.slurm.command.Table;
import org.qferry.slurm.site.Config;

/** Each account's and user's past use and share, from sshare. */
final class ShareQuery {
  private static final Pattern LINE =
      Pattern.compile("( *)([^|]+)\\|([^|]*)\\|([^|]*)\\|([0-9.]*)\\|(\\d{0,20})\\|([0-9.]*)");

  /**
   * Under Fair Tree, the default, sshare gives a share among siblings. Otherwise it is of the
   * whole.
   */
  private final boolean sharesAreLocal;

  /** The part of the cluster that each account above the present line is to get. */
  private final List<OptionalDouble> above = new ArrayList<>();

  private final Map<Scope, FairShare.Standing> parties = new HashMap<>();

  /** Absent where PrivateData keeps the root account from the caller. */
  private OptionalDouble allUse = OptionalDouble.empty();

  private ShareQuery(Config config) {
    sharesAreLocal =
        !config
            .values()
            .getOrDefault("PriorityFlags", "")
            .matches(".*(NO_FAIR_TREE|DEPTH_OBLIVIOUS).*");
  }

  static FairShare read(Slurm slurm, Config config) throws IOException {
    ShareQuery tree = new ShareQuery(config);
    String text =
        slurm.ask(
            "sshare",
            "--all",
            "--noheader",
            "--parsable2",
            "--format=Account,User,RawShares,NormShares,RawUsage,NormUsage");
    for (String line : text.lines().toList()) {
      Matcher cells = LINE.matcher(line);
      if (!cells.matches()) {
        throw Table.unreadable(line);
      }
      tree.take(cells);
    }
    return new FairShare(
        SlurmFields.time(config.values().getOrDefault("PriorityDecayHalfLife", ""))
            .filter(time -> !time.isZero()),
        !config.values().getOrDefault("PriorityWeightFairShare", "0").equals("0"),
        tree.parties);
  }

  private void take(Matcher cells) {
    String account = cells.group(2);
    String user = cells.group(3);
    double use = number(cells.group(6));
    if (user.isEmpty() && account.equals("root")) {
      allUse = OptionalDouble.of(use);
      above.add(OptionalDouble.of(1));
      return;
    }
    // A line is indented by its depth in the tree.
    int depth = cells.group(1).length();
    above.subList(Math.min(depth, above.size()), above.size()).clear();
    OptionalDouble parent =
        depth > 0 && depth == above.size() ? above.get(depth - 1) : OptionalDouble.empty();
    boolean hasOwnShare = !cells.group(4).equals("parent");
    double share = number(cells.group(5));
    OptionalDouble part =
        !hasOwnShare ? parent : sharesAreLocal ? times(parent, share) : OptionalDouble.of(share);
    if (user.isEmpty() && depth == above.size()) {
      above.add(part);
    }
    // NormUsage is worked out only once in a PriorityCalcPeriod.
    double used =
        allUse.isPresent() ? use / Math.max(1, allUse.getAsDouble()) : number(cells.group(7));
    parties.merge(
        user.isEmpty()
            ? Scope.of(Scope.Dimension.ACCOUNT, account)
            : Scope.of(Scope.Dimension.USER, user),
        new FairShare.Standing(100 * used, hasOwnShare ? times(part, 100) : OptionalDouble.empty()),
        ShareQuery::together);
  }

  /** A user has a line for each of their accounts. */
  private static FairShare.Standing together(FairShare.Standing a, FairShare.Standing b) {
    return new FairShare.Standing(
        a.used() + b.used(),
        DoubleStream.concat(a.target().stream(), b.target().stream()).reduce(Double::sum));
  }

  private static OptionalDouble times(OptionalDouble value, double factor) {
    return value.stream().map(each -> each * factor).findFirst();
  }

  private static double number(String text) {
    return text.isEmpty() ? 0 : Double.parseDouble(text);
  }
}
