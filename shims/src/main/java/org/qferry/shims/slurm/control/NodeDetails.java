package org.qferry.shims.slurm.control;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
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
    StringJoiner kinds = new StringJoiner(",").setEmptyValue(SlurmJob.NULL);
    SlurmNode.byType(all, gpu -> gpu).forEach((kind, gpus) -> kinds.add(kind + ":" + gpus.size()));
    lines.add("JOB_GRES=" + kinds);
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
    StringJoiner gpus = new StringJoiner(",");
    SlurmNode.byType(share.gpus(), index -> gpu(share, index))
        .forEach((kind, own) -> gpus.add(kind + ":" + own.size() + "(IDX:" + Ranges.of(own) + ")"));
    return " CPU_IDs=%s Mem=%d GRES=%s"
        .formatted(Ranges.of(share.cpuIds()), share.memory().megabytes(), gpus);
  }

  /** The node may have left the site since the job started. */
  private Node.Gpu gpu(Allocation.Share share, int index) {
    return site.node(share.node())
        .flatMap(node -> node.list(Node.GPUS).stream().skip(index).findFirst())
        .orElse(new Node.Gpu(Optional.empty(), List.of()));
  }
}
