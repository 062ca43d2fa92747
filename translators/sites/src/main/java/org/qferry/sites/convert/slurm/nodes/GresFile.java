package org.qferry.sites.convert.slurm.nodes;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.qferry.dialects.site.ledger.SiteCode;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.dialects.slurm.script.SlurmValues;
import org.qferry.model.site.Node;
import org.qferry.sites.convert.output.Conf;
import org.qferry.sites.convert.output.NewFile;
import org.qferry.sites.convert.output.Output;

/** Writes gres.conf, which Slurm needs in order to give each job GPUs of its own. */
public final class GresFile {

  private GresFile() {}

  /** With any resource that the site counted itself under a name for GPUs. */
  public static List<Node.Gpu> gpus(Node node) {
    long counted =
        node.get(Node.COUNTED).orElse(Map.of()).entrySet().stream()
            .filter(resource -> SlurmNames.gres(resource.getKey()).equals("gpu"))
            .mapToLong(Map.Entry::getValue)
            .max()
            .orElse(0);
    return node.get(Node.GPUS)
        .orElseGet(
            () ->
                Collections.nCopies(
                    (int) Math.min(counted, SlurmValues.LARGEST_SHORT),
                    new Node.Gpu(Optional.empty(), List.of())));
  }

  /** By Slurm's name. */
  public static Map<String, Long> others(Node node) {
    Map<String, Long> others = new TreeMap<>();
    node.get(Node.COUNTED)
        .orElse(Map.of())
        .forEach((name, count) -> others.put(SlurmNames.gres(name), count));
    others.remove("gpu");
    return others;
  }

  /** The value of the node's {@code Gres=}; empty if it has none. */
  static String declaration(Node node) {
    StringJoiner all = new StringJoiner(",");
    byType(node)
        .forEach(
            (type, count) -> all.add("gpu:" + type.map(name -> name + ":").orElse("") + count));
    others(node).forEach((name, count) -> all.add(name + ":" + count));
    return all.toString();
  }

  /** The old files count GPUs but name no devices, so NVIDIA's usual ones are assumed. */
  public static NewFile write(Output out, List<Node> nodes) {
    Map<String, List<Node>> alike = new LinkedHashMap<>();
    for (Node node : nodes) {
      int first = 0;
      for (Map.Entry<Optional<String>, Integer> type : byType(node).entrySet()) {
        int last = first + type.getValue() - 1;
        String devices = "/dev/nvidia" + (last == first ? first : "[" + first + "-" + last + "]");
        String rest =
            "Name=gpu" + type.getKey().map(name -> " Type=" + name).orElse("") + " File=" + devices;
        alike.computeIfAbsent(rest, unused -> new ArrayList<>()).add(node);
        first = last + 1;
      }
      others(node)
          .forEach(
              (name, count) ->
                  alike
                      .computeIfAbsent(
                          "Name=" + name + " Count=" + count + " Flags=CountOnly",
                          unused -> new ArrayList<>())
                      .add(node));
    }
    Conf conf = new Conf(out, "gres.conf");
    conf.comment(
        "Written by qferry convert."
            + (alike.isEmpty() ? " No node has GPUs or other counted resources." : ""));
    nodes.stream()
        .filter(node -> !gpus(node).isEmpty())
        .findFirst()
        .ifPresent(node -> noteDevices(out, conf, node));
    alike.forEach(
        (rest, group) -> {
          conf.comment(
              out.trace(
                  group.stream()
                      .flatMap(
                          node ->
                              node.origin(Node.GPUS).or(() -> node.origin(Node.COUNTED)).stream())
                      .toList()));
          conf.line("NodeName=" + Machines.hostList(group) + " " + rest);
        });
    return NewFile.text("gres.conf", "GPUs and other resources of nodes", conf.text());
  }

  private static void noteDevices(Output out, Conf conf, Node first) {
    conf.comment(
        "The device files are assumed: check them with ls /dev/nvidia[0-9]* on each kind of node.");
    conf.comment(
        "If your Slurm is built with NVML or RSMI, AutoDetect finds them, and the cores next to them.");
    out.ledger()
        .report(
            SiteCode.NEXT_STEP
                .note(
                    first.origin(Node.GPUS).orElse(first.origin()),
                    "gres.conf assumes that GPUs are /dev/nvidia0 and upwards")
                .withRemedy("Check it on each kind of GPU node."));
  }

  private static Map<Optional<String>, Integer> byType(Node node) {
    Map<Optional<String>, Integer> counts = new LinkedHashMap<>();
    gpus(node).forEach(gpu -> counts.merge(gpu.type().map(SlurmNames::feature), 1, Integer::sum));
    return counts;
  }
}
