package org.qferry.scripts.pipeline;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.qferry.scripts.call.OldCall;

/** A script that asks whether qsub exists is to ask for sbatch, once that is what it calls. */
final class CommandLookups {
  private CommandLookups() {}

  static void tie(CallGraph graph) {
    boolean choosesSystem = graph.lookups().stream().map(OldCall::isOfPbs).distinct().count() > 1;
    Map<String, List<OldCall>> calls =
        graph.lookups().isEmpty()
            ? Map.of()
            : graph.calls().stream().collect(Collectors.groupingBy(OldCall::name));
    for (OldCall lookup : graph.lookups()) {
      List<OldCall> own = calls.getOrDefault(lookup.name(), List.of());
      if (choosesSystem) {
        graph.left().leave(lookup, "the pipeline tells the systems apart by their commands");
      } else if (own.isEmpty()) {
        graph.left().leave(lookup, "it is looked for, and is not seen to be called");
      }
      own.forEach(call -> graph.left().follow(call, lookup));
      graph.left().follow(lookup.script(), lookup);
    }
  }
}
