package org.qferry.slurm.policy;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.qferry.model.site.Node;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.slurm.command.SlurmFields;

/**
 * All that a caller has been told of the running Slurm.
 *
 * @param policy with no partitions, if PrivateData keeps them from the caller
 * @param nodes absent for the same reason
 * @param users absent with no slurmdbd
 * @param database empty unless Slurm enforces its limits, and they have been asked for
 * @param commands of qmgr, which tell how the managers worded their changes
 */
public record LiveSlurm(
    SlurmPolicy policy,
    boolean showsPartitions,
    Optional<List<Node>> nodes,
    Optional<Map<String, SlurmUser>> users,
    AccountingDatabase database,
    List<String> commands) {
  public LiveSlurm withNodes(Optional<List<Node>> now) {
    return new LiveSlurm(policy, showsPartitions, now, users, database, commands);
  }

  public LiveSlurm withDatabase(AccountingDatabase now) {
    return new LiveSlurm(policy, showsPartitions, nodes, users, now, commands);
  }

  /** Just its partitions, nodes and licences, under Slurm's names. */
  public Site asSite() {
    Site read = new SlurmPolicy(policy.cluster(), policy.partitions(), Optional.empty()).read();
    return new Site(
        read.dialect(),
        read.settings(),
        nodes.orElse(List.of()),
        read.queues().stream()
            .map(
                queue ->
                    queue.with(
                        Queue.NODES,
                        SlurmFields.hosts(policy.setting(queue.name(), "Nodes")),
                        SlurmPolicy.SLURM))
            .toList());
  }

  public List<String> nodeNames() {
    return nodes.orElse(List.of()).stream().map(Node::name).toList();
  }

  public Optional<SlurmUser> user(String name) {
    return users.map(all -> all.get(name));
  }
}
