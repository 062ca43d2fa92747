package org.qferry.dialects.lsf.site;

import java.util.Map;
import java.util.Set;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.dialects.site.reading.SettingsDraft;
import org.qferry.model.request.value.Comparison;
import org.qferry.model.request.value.Selection;
import org.qferry.model.site.Node;

/**
 * The selections whose result is known from the files: features, and a host's type, model or name.
 */
final class FixedSelection {
  private static final Set<String> TEXT_FACTS = Set.of("type", "model", "hname");

  private FixedSelection() {}

  static boolean isFixed(Selection selection) {
    if (selection instanceof Selection.Not not) {
      return isFixed(not.operand());
    } else if (selection instanceof Selection.All all) {
      return all.operands().stream().allMatch(FixedSelection::isFixed);
    } else if (selection instanceof Selection.Any any) {
      return any.operands().stream().allMatch(FixedSelection::isFixed);
    } else if (selection instanceof Selection.Compare test) {
      return TEXT_FACTS.contains(word(test.left()))
          && !word(test.right()).isEmpty()
          && (test.comparison() == Comparison.EQUAL || test.comparison() == Comparison.NOT_EQUAL);
    }
    return selection instanceof Selection.Name name
        && !SettingValues.names(LsfHosts.LOAD_INDEXES).contains(name.name());
  }

  static boolean holds(Selection selection, SettingsDraft<Node> node) {
    if (selection instanceof Selection.Not not) {
      return !holds(not.operand(), node);
    } else if (selection instanceof Selection.All all) {
      return all.operands().stream().allMatch(operand -> holds(operand, node));
    } else if (selection instanceof Selection.Any any) {
      return any.operands().stream().anyMatch(operand -> holds(operand, node));
    } else if (selection instanceof Selection.Compare test) {
      String fact = word(test.left());
      String actual =
          fact.equals("hname") ? node.name() : node.get(Node.FACTS).orElse(Map.of()).get(fact);
      String wanted = word(test.right());
      boolean equal = wanted.equals("any") || wanted.equals("local") || wanted.equals(actual);
      return equal == (test.comparison() == Comparison.EQUAL);
    }
    return node.list(Node.FEATURES).contains(word(selection))
        || node.get(Node.COUNTED).orElse(Map.of()).getOrDefault(word(selection), 0L) > 0;
  }

  private static String word(Selection operand) {
    if (operand instanceof Selection.Name name) {
      return name.name();
    }
    return operand instanceof Selection.Text text ? text.text() : "";
  }
}
