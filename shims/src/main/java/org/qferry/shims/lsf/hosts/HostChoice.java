package org.qferry.shims.lsf.hosts;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.qferry.dialects.lsf.script.LsfValues;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.job.RefusedException;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.value.Selection;
import org.qferry.model.site.Node;
import org.qferry.model.site.Site;
import org.qferry.model.source.Origin;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.lsf.view.LsfCall;
import org.qferry.shims.lsf.view.Refusals;

/** Which hosts a command means. */
public final class HostChoice {
  private HostChoice() {}

  /** The hosts that the operands name, or else all, less those that fail any {@code -R}. */
  public static List<LsfHost> of(LsfCall asked) throws Complaint {
    Set<String> named = new HashSet<>();
    for (String operand : asked.operands()) {
      named.addAll(asked.view().hosts(operand));
    }
    Predicate<Node> meets = requirement(asked);
    List<LsfHost> hosts =
        LsfHost.all(asked.cluster()).stream()
            .filter(
                host ->
                    (asked.operands().isEmpty() || named.contains(host.name()))
                        && meets.test(host.node()))
            .toList();
    if (hosts.isEmpty()) {
      throw Lsf.failure("Not enough host(s) currently eligible");
    }
    return hosts;
  }

  private static Predicate<Node> requirement(LsfCall asked) throws Complaint {
    try {
      Optional<Selection> selection =
          LsfValues.requirement(
                  asked.options().value("-R").orElse(""),
                  asked.site().get(Site.BARE_SIZE_UNIT),
                  new Origin.CommandLine("-R"))
              .get(Hosts.SELECTION);
      if (selection.isEmpty()) {
        return node -> true;
      }
      Set<String> names = Set.copyOf(asked.cluster().nodesMeeting(selection.get()));
      return node -> names.contains(node.name());
    } catch (SyntaxException | RefusedException unsound) {
      throw Lsf.failure(Refusals.BAD_REQUIREMENT);
    }
  }
}
