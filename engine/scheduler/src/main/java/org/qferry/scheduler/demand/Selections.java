package org.qferry.scheduler.demand;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.value.Selection;
import org.qferry.model.site.Node;
import org.qferry.scheduler.capacity.Machine;
import org.qferry.scheduler.capacity.SiteIndex;

/** Evaluates selection expressions over what a site says of its nodes. */
final class Selections {
  /** The engine hands out CPUs itself, so to a selection every node is unloaded. */
  private static final Set<String> LOADS =
      Set.of("r15s", "r1m", "r15m", "ut", "pg", "io", "ls", "rexpri");

  /** Amounts that a site may leave untold. What is untold rules no node out. */
  private static final Set<String> AMOUNTS =
      Set.of("mem", "maxmem", "tmp", "maxtmp", "swp", "swap", "maxswp", "it", "ndisks", "cpuf");

  private static final Set<String> TEXTS = Set.of("hname", "type", "model", "arch");
  private static final Set<String> WILDCARDS = Set.of("any", "local");

  static boolean holds(Selection selection, Machine machine) {
    return value(selection, machine) != 0;
  }

  /** The first name in the expression that means nothing at this site. */
  static Optional<String> unknownName(Selection selection, SiteIndex site) {
    if (selection instanceof Selection.Name name) {
      return Optional.of(name.name()).filter(n -> !isKnown(n, site));
    }
    if (selection instanceof Selection.Compare compare
        && site.machines().stream().anyMatch(machine -> isTextual(compare, machine))) {
      return Optional.empty();
    }
    return operands(selection).stream().flatMap(s -> unknownName(s, site).stream()).findFirst();
  }

  private static boolean isKnown(String name, SiteIndex site) {
    return LOADS.contains(name)
        || AMOUNTS.contains(name)
        || site.clusterWide(name).isPresent()
        || site.machines().stream().anyMatch(machine -> isDefined(name, machine));
  }

  static List<Selection> operands(Selection selection) {
    if (selection instanceof Selection.All all) {
      return all.operands();
    } else if (selection instanceof Selection.Any any) {
      return any.operands();
    } else if (selection instanceof Selection.SameOneOf oneOf) {
      return oneOf.operands();
    } else if (selection instanceof Selection.Not not) {
      return List.of(not.operand());
    } else if (selection instanceof Selection.OnSomeNodes some) {
      return List.of(some.operand());
    } else if (selection instanceof Selection.Compare compare) {
      return List.of(compare.left(), compare.right());
    } else if (selection instanceof Selection.Arithmetic sum) {
      return List.of(sum.left(), sum.right());
    }
    return List.of();
  }

  private static double value(Selection selection, Machine machine) {
    if (selection instanceof Selection.Name name) {
      return number(name.name(), machine);
    } else if (selection instanceof Selection.Constant constant) {
      return constant.value();
    } else if (selection instanceof Selection.Arithmetic sum) {
      double left = value(sum.left(), machine);
      double right = value(sum.right(), machine);
      return switch (sum.operator()) {
        case PLUS -> left + right;
        case MINUS -> left - right;
        case TIMES -> left * right;
        case DIVIDE -> right == 0 ? 0 : left / right;
      };
    }
    return isTrue(selection, machine) ? 1 : 0;
  }

  private static boolean isTrue(Selection selection, Machine machine) {
    if (selection instanceof Selection.Defined defined) {
      return isDefined(defined.name(), machine);
    } else if (selection instanceof Selection.Not not) {
      return !holds(not.operand(), machine);
    } else if (selection instanceof Selection.All all) {
      return all.operands().stream().allMatch(operand -> holds(operand, machine));
    } else if (selection instanceof Selection.Compare compare) {
      return compares(compare, machine);
    }
    // A count of nodes is met by the job's nodes together, and rules out none of them.
    return selection instanceof Selection.OnSomeNodes
        || operands(selection).stream().anyMatch(operand -> holds(operand, machine));
  }

  private static boolean compares(Selection.Compare compare, Machine machine) {
    if (!isTextual(compare, machine)) {
      return compare
          .comparison()
          .holds(value(compare.left(), machine), value(compare.right(), machine));
    }
    String left = text(compare.left(), machine);
    String right = text(compare.right(), machine);
    boolean wild = WILDCARDS.contains(right.toLowerCase(Locale.ROOT));
    return compare.comparison().holds(wild ? 0 : left.compareToIgnoreCase(right), 0);
  }

  private static boolean isTextual(Selection.Compare compare, Machine machine) {
    return Stream.of(compare.left(), compare.right())
        .anyMatch(
            side ->
                side instanceof Selection.Text
                    || (side instanceof Selection.Name name
                        && (TEXTS.contains(name.name())
                            || fact(name.name(), machine).filter(f -> !isNumber(f)).isPresent())));
  }

  private static String text(Selection side, Machine machine) {
    if (side instanceof Selection.Name name) {
      return fact(name.name(), machine).orElse(name.name());
    }
    return side instanceof Selection.Text text
        ? text.text()
        : Long.toString((long) value(side, machine));
  }

  private static Optional<String> fact(String name, Machine machine) {
    Node node = machine.node();
    Optional<String> told = node.get(Node.FACTS).map(facts -> facts.get(name));
    return told.or(
        () ->
            switch (name) {
              case "hname" -> Optional.of(node.name());
              case "arch" -> node.get(Node.ARCH);

              case "ncpus", "slots", "maxslots" -> Optional.of(Integer.toString(machine.cpus()));
              case "ngpus" -> Optional.of(Integer.toString(machine.gpus().size()));
              case "mem", "maxmem" -> node.get(Node.MEMORY).map(Selections::megabytes);
              case "tmp", "maxtmp" -> node.get(Node.TEMPORARY_DISK).map(Selections::megabytes);
              default ->
                  node.get(Node.COUNTED)
                      .map(all -> all.get(name))
                      .or(() -> machine.clusterWide(name))
                      .map(String::valueOf);
            });
  }

  private static String megabytes(Memory amount) {
    return Long.toString(amount.megabytes());
  }

  private static boolean isDefined(String name, Machine machine) {
    return machine.node().list(Node.FEATURES).contains(name) || fact(name, machine).isPresent();
  }

  private static double number(String name, Machine machine) {
    if (machine.node().list(Node.FEATURES).contains(name)) {
      return 1;
    }
    return fact(name, machine)
        .map(fact -> isNumber(fact) ? Double.parseDouble(fact) : 1)
        .orElse(AMOUNTS.contains(name) ? Double.POSITIVE_INFINITY : 0);
  }

  private static boolean isNumber(String text) {
    return text.matches("-?[0-9]+(\\.[0-9]+)?");
  }

  private Selections() {}
}
