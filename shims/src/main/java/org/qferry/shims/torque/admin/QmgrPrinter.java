package org.qferry.shims.torque.admin;

import java.io.PrintStream;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.qferry.dialects.torque.site.Attribute;
import org.qferry.dialects.torque.site.ServerSettings;
import org.qferry.grammars.site.QmgrCommand;
import org.qferry.grammars.site.QmgrCommand.Target;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.site.Queue;
import org.qferry.model.text.English;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.torque.view.SiteAttributes;

/**
 * qmgr's {@code list}, which shows attributes, and {@code print}, which writes the commands that
 * would set them.
 */
final class QmgrPrinter {
  private final PrintStream out;
  private final Cluster cluster;
  private final List<String> asked;
  private final Set<Target> introduced = EnumSet.noneOf(Target.class);

  QmgrPrinter(PrintStream out, Cluster cluster, QmgrCommand command) {
    this.out = out;
    this.cluster = cluster;
    this.asked =
        command.attributes().stream()
            .map(attribute -> attribute.name().text().toLowerCase(Locale.ROOT))
            .toList();
  }

  static String title(Target target) {
    return English.capitalised(target.name());
  }

  void list(Target target, String name) throws Complaint {
    Map<String, String> attributes = attributes(target, name);
    out.println(title(target) + " " + (target == Target.SERVER ? cluster.serverName() : name));
    attributes.forEach((attribute, value) -> out.println("\t" + attribute + " = " + value));
    out.println();
  }

  void print(Target target, String name) throws Complaint {
    Map<String, String> attributes = attributes(target, name);
    attributes.keySet().removeIf(attribute -> !canBeSet(target, attribute));
    if (target == Target.SERVER) {
      for (Queue queue : asked.isEmpty() ? cluster.site().queues() : List.<Queue>of()) {
        print(Target.QUEUE, queue.name());
      }
      comment("Set server attributes.");
    } else {
      if (introduced.add(target)) {
        comment(
            target == Target.QUEUE
                ? "Create queues and set their attributes."
                : "Create nodes and set their properties.");
      }
      comment("Create and define " + ServerSettings.heading(target, name));
      out.println("create " + ServerSettings.heading(target, name));
    }
    ServerSettings.commands(target, name, attributes).forEach(out::println);
  }

  private static boolean canBeSet(Target target, String name) {
    Optional<Attribute.Kind> kind = Attribute.named(target, name).map(Attribute::kind);
    return !name.equals("status") && kind.orElse(null) != Attribute.Kind.READ_ONLY;
  }

  private void comment(String text) {
    out.println("#\n# " + text + "\n#");
  }

  private Map<String, String> attributes(Target target, String name) throws Complaint {
    SiteAttributes site = new SiteAttributes(cluster);
    Optional<Map<String, String>> found =
        switch (target) {
          case SERVER -> Optional.of(site.ofServer());
          case QUEUE -> cluster.site().queue(name).map(site::of);
          case NODE ->
              cluster.nodes().stream()
                  .filter(each -> each.node().name().equals(name))
                  .findFirst()
                  .map(site::of);
        };
    String unknown =
        target == Target.QUEUE
            ? "Unknown queue MSG=cannot locate queue " + name
            : "Unknown node  MSG=cannot locate specified node";
    Map<String, String> attributes = found.orElseThrow(() -> new Complaint(2, unknown));
    for (String attribute : asked) {
      if (Attribute.named(target, attribute).isEmpty() && !attributes.containsKey(attribute)) {
        throw new Complaint(2, "Undefined attribute  " + attribute);
      }
    }
    attributes.keySet().removeIf(attribute -> !isAsked(attribute));
    return attributes;
  }

  private boolean isAsked(String attribute) {
    return asked.isEmpty()
        || asked.contains(attribute.toLowerCase(Locale.ROOT))
        || asked.contains(attribute.split("\\.", 2)[0]);
  }
}
