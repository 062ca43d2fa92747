package org.qferry.dialects.slurm.site;

import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.qferry.dialects.site.reading.BadValue;
import org.qferry.dialects.slurm.site.RetiredSettings.Change;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.hostlist.HostLists;
import org.qferry.model.site.Node;
import org.qferry.model.site.Site;
import org.qferry.model.site.Written;

/**
 * The {@code Cores=} of gres.conf. From 24.11, a node is invalid unless they are exactly one of its
 * sockets, or all its cores.
 */
final class GresCores {
  private GresCores() {}

  static Optional<Change> of(Written setting, Site site) {
    if (!setting.section().equals(SlurmSite.GRES) || !setting.name().matches("(?i)Cores|CPUs")) {
      return Optional.empty();
    }
    try {
      Set<Integer> cores = Set.copyOf(GresConf.cores(setting.value()));
      return change(cores, shapes(setting.subject(), site), setting);
    } catch (SyntaxException | BadValue reportedByTheReader) {
      return Optional.empty();
    }
  }

  private static Optional<Change> change(
      Set<Integer> cores, Set<Node.Topology> shapes, Written setting) {
    IntSummaryStatistics range = cores.stream().mapToInt(Integer::intValue).summaryStatistics();
    if (shapes.stream().allMatch(shape -> fits(range, shape))) {
      return Optional.empty();
    }
    String why =
        "from Slurm 24.11 a node is invalid unless %s=%s are the cores of exactly one socket"
            .formatted(setting.name(), setting.value());
    List<Optional<String>> sockets =
        shapes.stream().map(shape -> socket(range, shape)).distinct().toList();
    return Optional.of(
        sockets.size() == 1 && sockets.get(0).isPresent()
            ? RetiredSettings.breaks("Cores=" + sockets.get(0).orElseThrow(), why)
                .losing("Jobs may then use any core of that socket with the device.")
            : RetiredSettings.breaks("", why)
                .losing(
                    "To tie the device to a socket, give each kind of node a line with that socket's cores."));
  }

  private static boolean fits(IntSummaryStatistics range, Node.Topology shape) {
    return range.getMax() < shape.cores()
        && (range.getCount() == shape.cores()
            || (range.getCount() == shape.coresPerSocket() && socket(range, shape).isPresent()));
  }

  /** The cores of the one socket that holds the whole range. */
  private static Optional<String> socket(IntSummaryStatistics range, Node.Topology shape) {
    int first = range.getMin() - range.getMin() % shape.coresPerSocket();
    int last = first + shape.coresPerSocket() - 1;
    return Optional.of(first + "-" + last)
        .filter(cores -> range.getMax() <= last && last < shape.cores());
  }

  /**
   * @param hosts empty for a line that holds for every node with such devices
   */
  private static Set<Node.Topology> shapes(String hosts, Site site) throws SyntaxException {
    Set<String> named = hosts.isEmpty() ? Set.of() : Set.copyOf(HostLists.expand(hosts));
    return site.nodes().stream()
        .filter(
            node ->
                hosts.isEmpty()
                    ? node.has(Node.GPUS) || node.has(Node.COUNTED)
                    : named.contains(node.name()))
        .map(node -> node.get(Node.TOPOLOGY).orElse(new Node.Topology(node.cpus(), 1, 1)))
        .collect(Collectors.toSet());
  }
}
