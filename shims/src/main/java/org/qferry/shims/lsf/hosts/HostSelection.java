package org.qferry.shims.lsf.hosts;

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
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.lsf.view.LsfErrors;
import org.qferry.shims.lsf.view.LsfSiteView;

/** Which hosts a command means. */
public final class HostSelection {
  private HostSelection() {}

  /** The hosts that the operands name, or else all, less those that fail any {@code -R}. */
  public static List<LsfHost> of(ShimCall call) throws Complaint {
    Set<String> named = Set.copyOf(LsfSiteView.of(call).hosts(call.operands()));
    Predicate<Node> meets = requirement(call);
    List<LsfHost> hosts =
        LsfHost.all(call.cluster()).stream()
            .filter(host -> call.operands().isEmpty() || named.contains(host.name()))
            .filter(host -> meets.test(host.node()))
            .toList();
    if (hosts.isEmpty()) {
      throw Lsf.failure("Not enough host(s) currently eligible");
    }
    return hosts;
  }

  private static Predicate<Node> requirement(ShimCall call) throws Complaint {
    try {
      String text = call.value("-R").orElse("");
      Origin origin = new Origin.CommandLine("-R");
      Optional<Selection> selection =
          LsfValues.requirement(text, call.site().get(Site.BARE_SIZE_UNIT), origin)
              .get(Hosts.SELECTION);
      if (selection.isEmpty()) {
        return node -> true;
      }
      Set<String> names = Set.copyOf(call.cluster().nodesMeeting(selection.get()));
      return node -> names.contains(node.name());
    } catch (SyntaxException | RefusedException unsound) {
      throw Lsf.failure(LsfErrors.BAD_REQUIREMENT);
    }
  }
}
