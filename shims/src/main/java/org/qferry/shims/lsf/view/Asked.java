package org.qferry.shims.lsf.view;

import java.io.IOException;
import java.io.PrintStream;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.RefusedException;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.value.Selection;
import org.qferry.model.site.Node;
import org.qferry.model.site.Site;
import org.qferry.model.source.Origin;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.text.Options;
import org.qferry.translators.script.lsf.LsfValues;

/** One call of an {@link LsfCommand}. */
public record Asked(Invocation call, Cluster cluster, Options options, String usage) {
  public PrintStream out() {
    return call.out();
  }

  public Site site() {
    return cluster.site();
  }

  public LsfSiteView view() {
    return new LsfSiteView(cluster.site());
  }

  public List<String> operands() {
    return options.operands();
  }

  public boolean has(String option) {
    return options.has(option);
  }

  public Complaint misuse() {
    return Lsf.failure(usage);
  }

  public void header(String line) {
    if (!has("-noheader")) {
      out().println(line);
    }
  }

  public <T> int forEach(List<T> items, Lsf.Step<T> step) throws IOException, InterruptedException {
    return Lsf.forEach(call, items, step);
  }

  /** The hosts that the operands name, or else all, less those that fail any {@code -R}. */
  public List<LsfHost> hosts() throws Complaint {
    Set<String> named = new HashSet<>();
    for (String operand : operands()) {
      named.addAll(view().hosts(operand));
    }
    Predicate<Node> meets = requirement();
    List<LsfHost> hosts =
        LsfHost.all(cluster).stream()
            .filter(
                host ->
                    (operands().isEmpty() || named.contains(host.name()))
                        && meets.test(host.node()))
            .toList();
    if (hosts.isEmpty()) {
      throw Lsf.failure("Not enough host(s) currently eligible");
    }
    return hosts;
  }

  private Predicate<Node> requirement() throws Complaint {
    try {
      Optional<Selection> selection =
          LsfValues.requirement(
                  options.value("-R").orElse(""),
                  site().get(Site.BARE_SIZE_UNIT),
                  new Origin.CommandLine("-R"))
              .get(Hosts.SELECTION);
      if (selection.isEmpty()) {
        return node -> true;
      }
      Set<String> names = Set.copyOf(cluster.nodesMeeting(selection.get()));
      return node -> names.contains(node.name());
    } catch (SyntaxException | RefusedException unsound) {
      throw Lsf.failure(Refusals.BAD_REQUIREMENT);
    }
  }
}
