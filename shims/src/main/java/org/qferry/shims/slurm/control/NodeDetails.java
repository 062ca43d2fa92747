package org.qferry.shims.slurm.control;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.qferry.grammars.hostlist.HostLists;
import org.qferry.model.job.Allocation;
import org.qferry.model.site.Node;
import org.qferry.model.site.Site;
import org.qferry.model.text.Ranges;
import org.qferry.shims.slurm.view.SlurmJob;
import org.qferry.shims.slurm.view.SlurmNode;

/** What {@code scontrol --details show job} adds: the CPUs, memory and GPUs held on each node. */
record NodeDetails(Site site) {

  /** Neighbours that hold the same share a line. */
  List<String> lines(Allocation allocation) {
    List<String> lines = new ArrayList<>();
    List<Node.Gpu> all =
        allocation.nodes().stream()
            .flatMap(share -> share.gpus().stream().map(index -> gpu(share, index)))
            .toList();
    lines.add(
        "JOB_GRES="
            + (all.isEmpty()
                ? SlurmJob.NULL
                : SlurmNode.byType(all, gpu -> gpu).entrySet().stream()
                    .map(kind -> kind.getKey() + ":" + kind.getValue().size())
                    .collect(joining(","))));
    List<Allocation.Share> shares = allocation.nodes();
    int from = 0;
    for (int to = 1; to <= shares.size(); to++) {
      if (to == shares.size() || !holding(shares.get(to)).equals(holding(shares.get(from)))) {
        lines.add(
            "  Nodes="
                + HostLists.compress(allocation.nodeNames().subList(from, to))
                + holding(shares.get(from)));
        from = to;
      }
    }
    return lines;
  }

  private String holding(Allocation.Share share) {
    String gpus =
        SlurmNode.byType(share.gpus(), index -> gpu(share, index)).entrySet().stream()
            .map(
                kind ->
                    kind.getKey()
                        + ":"
                        + kind.getValue().size()
                        + "(IDX:"
                        + Ranges.of(kind.getValue())
                        + ")")
            .collect(joining(","));
    return " CPU_IDs="
        + Ranges.of(share.cpuIds())
        + " Mem="
        + share.memory().megabytes()
        + " GRES="
        + gpus;
  }

  /** The node may have left the site since the job started. */
  private Node.Gpu gpu(Allocation.Share share, int index) {
    return site.node(share.node())
        .flatMap(node -> node.list(Node.GPUS).stream().skip(index).findFirst())
        .orElse(new Node.Gpu(Optional.empty(), List.of()));
  }
}
