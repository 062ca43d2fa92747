package org.qferry.sites.doctor;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.qferry.dialects.site.ledger.SiteCode;
import org.qferry.dialects.site.ledger.Spelling;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.Sourced;

/** Routes that go round, or nowhere, and queues that no route reaches. */
final class RouteChecks {
  private final Map<String, Queue> queues = new LinkedHashMap<>();
  private final Set<String> done = new HashSet<>();
  private final List<Diagnostic> findings = new ArrayList<>();

  private RouteChecks() {}

  static List<Diagnostic> of(Site site) {
    RouteChecks checks = new RouteChecks();
    site.queues().forEach(queue -> checks.queues.put(queue.name(), queue));
    if (!site.queues().isEmpty()) {
      site.sourced(Site.DEFAULT_QUEUES).ifPresent(checks::checkNames);
    }
    Set<String> reached =
        site.queues().stream()
            .flatMap(queue -> queue.list(Queue.ROUTES).stream())
            .collect(Collectors.toSet());
    for (Queue queue : site.queues()) {
      queue.sourced(Queue.ROUTES).ifPresent(routes -> checks.checkRoute(queue, routes));
      if (queue.is(Queue.ROUTED_ONLY) && !reached.contains(queue.name())) {
        checks.findings.add(
            SiteCode.QUEUE_CANNOT_RUN
                .warning(
                    queue.origin(Queue.ROUTED_ONLY).orElseThrow(),
                    "queue " + queue.name() + " takes jobs only from a route, and none leads to it")
                .withRemedy("Add it to a routing queue's destinations."));
      }
    }
    return checks.findings;
  }

  private void checkRoute(Queue queue, Sourced<List<String>> routes) {
    checkNames(routes);
    if (routes.value().isEmpty()) {
      findings.add(
          SiteCode.QUEUE_CANNOT_RUN
              .warning(routes.origin(), "routing queue " + queue.name() + " has no destinations")
              .withRemedy("Set its route_destinations."));
    }
    findLoops(queue.name());
  }

  private void checkNames(Sourced<List<String>> names) {
    names.value().stream()
        .filter(name -> !queues.containsKey(name))
        .forEach(
            name ->
                findings.add(
                    SiteCode.UNDEFINED_NAME
                        .warning(names.origin(), "the site has no queue " + name)
                        .withRemedy(
                            Spelling.suggest(
                                name, queues.keySet(), "Create it, or take it out here."))));
  }

  /** Depth first, with a stack of its own, since a chain of routes can be as long as the file. */
  private void findLoops(String start) {
    Deque<Iterator<String>> onward = new ArrayDeque<>();
    List<String> path = new ArrayList<>();
    Set<String> onPath = new HashSet<>();
    onward.push(List.of(start).iterator());
    while (!onward.isEmpty()) {
      if (!onward.peek().hasNext()) {
        onward.pop();
        if (!path.isEmpty()) {
          onPath.remove(path.remove(path.size() - 1));
        }
        continue;
      }
      String next = onward.peek().next();
      if (onPath.contains(next)) {
        reportLoop(path.subList(path.indexOf(next), path.size()));
      } else if (queues.containsKey(next) && done.add(next)) {
        path.add(next);
        onPath.add(next);
        onward.push(queues.get(next).list(Queue.ROUTES).iterator());
      }
    }
  }

  private void reportLoop(List<String> loop) {
    Queue last = requireNonNull(queues.get(loop.get(loop.size() - 1)));
    String round =
        loop.stream().limit(12).collect(joining(" -> "))
            + (loop.size() > 12 ? " -> ... -> " : " -> ")
            + loop.get(0);
    findings.add(
        SiteCode.ROUTE_LOOP
            .warning(last.origin(Queue.ROUTES).orElseThrow(), "the routes form a loop: " + round)
            .withRemedy(
                "Take " + loop.get(0) + " out of the destinations of " + last.name() + "."));
  }
}
