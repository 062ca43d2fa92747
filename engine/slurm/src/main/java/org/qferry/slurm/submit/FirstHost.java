package org.qferry.slurm.submit;

import static java.util.stream.Collectors.joining;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.grammars.hostlist.HostLists;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Launch;
import org.qferry.model.site.Node;
import org.qferry.model.site.Site;

/**
 * The old systems start a job's script on the host of its first chunk. Slurm takes the first in its
 * own order that has the features given by {@code --batch}.
 */
final class FirstHost {
  private FirstHost() {}

  /** Changes nothing unless every host is named, and the first has a feature that another lacks. */
  static void choose(JobRequest job, Site site, Map<String, String> options) {
    List<Node> hosts =
        job.chunks().stream()
            .flatMap(chunk -> chunk.get(Chunk.HOST).flatMap(site::node).stream())
            .toList();
    if (hosts.size() < job.chunks().size() || job.has(Launch.INTERACTIVE)) {
      return;
    }
    Node first = hosts.get(0);
    List<Node> others = hosts.stream().filter(host -> !host.equals(first)).toList();
    // Slurm goes by the order of its files, or in later releases by the names.
    Set<String> named = hosts.stream().map(Node::name).collect(Collectors.toSet());
    if (site.nodes().stream()
            .filter(node -> named.contains(node.name()))
            .limit(1)
            .allMatch(first::equals)
        && others.stream().allMatch(host -> first.name().compareTo(host.name()) < 0)) {
      return;
    }
    // The one that the fewest others have.
    Optional<String> telling =
        features(first).stream()
            .filter(feature -> having(feature, others) < others.size())
            .min(Comparator.comparing(feature -> having(feature, others)));
    String asked = options.getOrDefault("--constraint", "");
    // Releases read two choices in one constraint differently.
    if (telling.isEmpty() || asked.contains("|")) {
      return;
    }
    // --batch takes only what --constraint names, so that must name it and yet keep no host out.
    if (others.stream().noneMatch(host -> features(host).isEmpty())) {
      String any =
          Stream.concat(telling.stream(), others.stream().map(host -> features(host).get(0)))
              .distinct()
              .collect(joining("|"));
      options.put("--constraint", asked.isEmpty() ? any : asked + "&(" + any + ")");
    } else if (!asked.isEmpty()) {
      return;
    } else {
      // Slurm adds a host for a count, whichever are named. With the rest kept out, it is this one.
      options.put("--constraint", telling.get() + "*1");
      options.put("--nodelist", names(others.stream()));
      String rest =
          names(
              site.nodes().stream()
                  .filter(node -> node.cpus() > 0 && !named.contains(node.name())));
      if (!rest.isEmpty()) {
        options.merge("--exclude", rest, (own, more) -> own + "," + more);
      }
    }
    options.put("--batch", telling.get());
  }

  private static long having(String feature, List<Node> hosts) {
    return hosts.stream().filter(host -> features(host).contains(feature)).count();
  }

  private static List<String> features(Node node) {
    return node.list(Node.FEATURES).stream().map(SlurmNames::feature).toList();
  }

  private static String names(Stream<Node> nodes) {
    return HostLists.compress(nodes.map(node -> SlurmNames.node(node.name())).distinct().toList());
  }
}
