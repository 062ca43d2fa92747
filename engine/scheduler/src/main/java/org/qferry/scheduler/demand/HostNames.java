package org.qferry.scheduler.demand;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Resources;
import org.qferry.model.request.value.CountedResource;
import org.qferry.model.request.value.Per;
import org.qferry.model.request.value.Selection;
import org.qferry.model.site.Node;
import org.qferry.model.site.Site;
import org.qferry.scheduler.capacity.Machine;
import org.qferry.scheduler.capacity.SiteIndex;

/** Turns the hosts, groups and selections that a job names into sets of nodes. */
final class HostNames {
  static ChunkDemand.HostSet hostSet(
      JobRequest job,
      List<NodeRequirement> requirements,
      ChunkSize size,
      boolean first,
      SiteIndex site,
      BitSet pool) {
    BitSet eligible =
        those(site, pool, m -> requirements.stream().allMatch(r -> r.metBy().test(m)));
    BitSet required = new BitSet();
    if (first) {
      job.list(Hosts.REQUIRED).stream()
          .distinct()
          .limit(size.nodes().max())
          .forEach(name -> site.machine(name).ifPresent(m -> required.set(m.index())));
    }
    List<BitSet> alternatives = new ArrayList<>();
    List<ChunkDemand.Quota> quotas = new ArrayList<>();
    for (Selection term : job.get(Hosts.SELECTION).map(HostNames::terms).orElse(List.of())) {
      if (term instanceof Selection.SameOneOf oneOf) {
        oneOf
            .operands()
            .forEach(s -> alternatives.add(those(site, eligible, m -> Selections.holds(s, m))));
      } else if (term instanceof Selection.OnSomeNodes some && first) {
        quotas.add(
            new ChunkDemand.Quota(
                those(site, eligible, m -> Selections.holds(some.operand(), m)), some.nodes()));
      }
    }
    Map<Integer, Integer> preferences = preferences(job.list(Hosts.CANDIDATES), site);
    preferences.values().removeIf(preference -> preference == 0);
    return new ChunkDemand.HostSet(eligible, required, alternatives, quotas, preferences);
  }

  private static List<Selection> terms(Selection selection) {
    return selection instanceof Selection.All all
        ? all.operands().stream().flatMap(operand -> terms(operand).stream()).toList()
        : List.of(selection);
  }

  private static BitSet those(SiteIndex site, BitSet among, Predicate<Machine> test) {
    BitSet nodes = new BitSet();
    site.machines(among).filter(test).forEach(machine -> nodes.set(machine.index()));
    return nodes;
  }

  /** Each candidate's preference, by node. */
  static Map<Integer, Integer> preferences(List<Hosts.Choice> choices, SiteIndex site) {
    Map<Integer, Integer> preferences = new HashMap<>();
    for (Hosts.Choice choice : choices) {
      for (String name : expand(List.of(choice.name()), site)) {
        site.machine(name)
            .ifPresent(m -> preferences.merge(m.index(), choice.preference(), Math::max));
      }
    }
    for (Hosts.Choice choice : choices) {
      if (choice.name().equals(Hosts.Choice.OTHERS)) {
        site.machines().forEach(m -> preferences.putIfAbsent(m.index(), choice.preference()));
      }
    }
    return preferences;
  }

  /** With each host group replaced by its members. */
  static List<String> expand(List<String> names, SiteIndex site) {
    Map<String, List<String>> groups = site.site().get(Site.HOST_GROUPS).orElse(Map.of());
    return names.stream()
        .flatMap(name -> groups.getOrDefault(name, List.of(name)).stream())
        .toList();
  }

  /** Refuses a job that names a host, feature or resource that the site does not have. */
  static void check(JobRequest job, SiteIndex site) throws RefusedException {
    List<String> hosts = new ArrayList<>(job.list(Hosts.REQUIRED));
    hosts.addAll(expand(job.list(Hosts.EXCLUDED), site));
    hosts.addAll(
        expand(
            job.list(Hosts.CANDIDATES).stream()
                .map(Hosts.Choice::name)
                .filter(name -> !name.equals(Hosts.Choice.OTHERS))
                .toList(),
            site));
    job.chunks().forEach(chunk -> chunk.get(Chunk.HOST).ifPresent(hosts::add));
    refuse(
        Refusal.UnknownName.Kind.HOST, hosts.stream().filter(name -> site.machine(name).isEmpty()));
    Set<String> excluded = Set.copyOf(job.list(Hosts.EXCLUDED));
    for (String host : job.list(Hosts.REQUIRED)) {
      if (excluded.contains(host)) {
        throw new RefusedException(new Refusal.HostRequiredAndExcluded(host));
      }
    }
    refuse(
        Refusal.UnknownName.Kind.FEATURE,
        job.chunks().stream()
            .flatMap(chunk -> chunk.list(Chunk.FEATURES).stream())
            .filter(
                f ->
                    site.machines().stream()
                        .noneMatch(m -> m.node().list(Node.FEATURES).contains(f))));
    refuse(
        Refusal.UnknownName.Kind.FEATURE,
        job.get(Hosts.SELECTION).flatMap(s -> Selections.unknownName(s, site)).stream());
    for (CountedResource resource : job.list(Resources.COUNTED)) {
      refuse(
          resource.per() == Per.JOB
              ? Refusal.UnknownName.Kind.LICENCE
              : Refusal.UnknownName.Kind.NODE_RESOURCE,
          Stream.of(resource.name())
              .filter(name -> site.clusterWide(name).isEmpty())
              .filter(name -> site.machines().stream().noneMatch(m -> m.counted(name) > 0)));
    }
  }

  private static void refuse(Refusal.UnknownName.Kind kind, Stream<String> unknown)
      throws RefusedException {
    Optional<String> name = unknown.findFirst();
    if (name.isPresent()) {
      throw new RefusedException(new Refusal.UnknownName(kind, name.get()));
    }
  }

  private HostNames() {}
}
