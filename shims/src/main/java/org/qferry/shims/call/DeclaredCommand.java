package org.qferry.shims.call;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.qferry.dialects.script.CommandLine;
import org.qferry.dialects.script.KnownOption;
import org.qferry.model.Bytes;
import org.qferry.model.cluster.Cluster;
import org.qferry.scripts.commands.Declaration;

/**
 * Runs a command as it is declared: reads its options, shows its Slurm equivalent, and calls its
 * body.
 */
public record DeclaredCommand(Declaration declaration, Family family, Family.Body body)
    implements Shim {
  /** By name. */
  public static Map<String, DeclaredCommand> all(List<Declaration> declarations, Family family) {
    Map<String, DeclaredCommand> all = new HashMap<>();
    declarations.forEach(
        declaration ->
            all.put(
                declaration.name(),
                new DeclaredCommand(declaration, family, family.body(declaration.name()))));
    return Map.copyOf(all);
  }

  @Override
  public List<KnownOption> options() {
    return declaration.table().options();
  }

  @Override
  public boolean listsJobs() {
    return declaration.listsJobs();
  }

  /** With its options told apart, and not yet judged. */
  public ShimCall call(Invocation invocation, Cluster cluster) {
    CommandLine line = declaration.table().parse(invocation.arguments());
    return new ShimCall(
        invocation,
        cluster,
        declaration,
        family,
        line,
        line.operands().stream().map(Bytes::text).toList());
  }

  @Override
  public int run(Invocation invocation, Cluster cluster)
      throws IOException, InterruptedException, Complaint {
    ShimCall call = call(invocation, cluster);
    CommandLine line = call.options();
    if (family.answersAlone(call)) {
      return 0;
    } else if (!declaration.describesJob() && !line.mistakes().isEmpty()) {
      throw call.misuse(line.mistakes().get(0));
    } else if (!declaration.takesOperands(call.operands().size())) {
      throw call.misuse("");
    }
    if (listsJobs()) {
      cluster.allowRecentAnswers();
    }
    family.needsOfSite(call).ifPresent(cluster::refreshSite);
    call.teaching().showEquivalent();
    return body.run(call);
  }
}
