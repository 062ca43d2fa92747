package org.qferry.scheduler.why;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.qferry.model.JobId;
import org.qferry.model.job.Refusal;
import org.qferry.model.site.Node;
import org.qferry.model.text.English;
import org.qferry.model.why.Explanation.RuledOut;
import org.qferry.model.why.Explanation.Statement;
import org.qferry.scheduler.admission.NodeEligibility;
import org.qferry.scheduler.capacity.Machine;
import org.qferry.scheduler.capacity.ResourcesInUse;

/** Groups the nodes that will not do, each group with what it has instead. */
record NodeGroups(ResourcesInUse live) {

  List<RuledOut> outOfService(BitSet down) {
    Map<Node.State, List<String>> byState = new EnumMap<>(Node.State.class);
    live.site()
        .machines(down)
        .forEach(
            m -> byState.computeIfAbsent(m.node().state(), s -> new ArrayList<>()).add(m.name()));
    return byState.entrySet().stream()
        .map(
            e ->
                new RuledOut(
                    e.getValue(),
                    Refusal.CannotFit.Need.NODES,
                    Statement.of("a node that is open to it"),
                    e.getKey() == Node.State.UP
                        ? "a reservation for others"
                        : "the state " + English.of(e.getKey()),
                    false,
                    List.of()))
        .toList();
  }

  List<RuledOut> ruledOut(NodeEligibility survey, Origins origins, boolean forGood) {
    return survey.obstacles().stream()
        .sorted(Comparator.comparingInt(NodeEligibility.Obstacle::stage).reversed())
        .map(
            o ->
                new RuledOut(
                    o.nodes().stream().map(Machine::name).toList(),
                    o.need(),
                    new Statement(
                        o.wanted(), o.lack().map(lack -> origins.of(lack.lack())).orElse(o.from())),
                    o.found(),
                    forGood,
                    forGood ? List.of() : holders(o)))
        .toList();
  }

  private List<JobId> holders(NodeEligibility.Obstacle obstacle) {
    return obstacle.nodes().stream()
        .flatMap(machine -> live.node(machine.index()).holdings().stream())
        .filter(
            holding ->
                obstacle.need() != Refusal.CannotFit.Need.GPUS || !holding.share().gpus().isEmpty())
        .map(holding -> holding.tenant().job())
        .distinct()
        .sorted()
        .toList();
  }
}
