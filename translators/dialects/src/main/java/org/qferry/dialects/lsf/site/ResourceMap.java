package org.qferry.dialects.lsf.site;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.qferry.dialects.site.ledger.Ledger;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.site.reading.BadValue;
import org.qferry.dialects.site.reading.Rules;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.site.Cell;
import org.qferry.model.site.Site;
import org.qferry.model.site.Written;
import org.qferry.model.source.Span;

/** The ResourceMap of lsf.cluster: how much of each counted resource there is, and where. */
final class ResourceMap {
  private final SiteDraft draft;
  private final Ledger ledger;

  ResourceMap(SiteDraft draft) {
    this.draft = draft;
    this.ledger = draft.ledger();
  }

  /**
   * {@code (2@[n03] 1@[others])}: each bracket is one pool, and {@code default} one for each host.
   */
  void read(ConfigSection table) {
    for (ConfigSection.Row row : table.rows("RESOURCENAME", ledger)) {
      Optional<ConfigSection.Entry> location = row.get("LOCATION");
      row.entries()
          .forEach(
              entry ->
                  ledger.ruleIfUnused(
                      entry.setting().place(),
                      Verdict.dropped("a ResourceMap has no such column", "Correct the heading.")));
      ledger.ruleIfUnused(row.key().place(), Verdict.notApplicable("no host has it"));
      location.ifPresent(
          entry -> {
            ledger.follows(row.key().place(), entry.setting().place());
            Rules.attempt(this::locate, entry.cell(), entry.setting(), ledger);
          });
    }
  }

  private void locate(Cell location, Written setting) throws BadValue, SyntaxException {
    Span from = setting.place();
    Set<String> named = new HashSet<>();
    for (Cell pool : location.text().startsWith("(") ? location.inner() : List.of(location)) {
      List<String> words = pool.inner().stream().map(Cell::text).toList();
      String value =
          pool.text().contains("@[") ? pool.text().substring(0, pool.text().indexOf("@[")) : "";
      boolean each = words.contains("default");
      List<String> hosts =
          new ArrayList<>(
              Groups.ofHosts(draft).resolve(each ? List.of("all") : words, from).names());
      if (each || words.contains("others")) {
        hosts.removeAll(named);
      }
      named.addAll(hosts);
      if (value.isEmpty()) {
        ledger.rule(
            from,
            Verdict.dropped(
                "its amount comes from a program, elim",
                "Write a fixed amount, as in 4@[default], and convert again."));
      } else if (each
          || (hosts.size() == 1 && !words.contains("all"))
          || !value.matches("[0-9]+")) {
        for (String host : hosts) {
          LsfHosts.amount(draft.findNode(host).orElseThrow(), setting.subject(), value, from);
        }
      } else {
        long before =
            draft.site().get(Site.COUNTED).orElse(Map.of()).getOrDefault(setting.subject(), 0L);
        draft
            .site()
            .put(Site.COUNTED, setting.subject(), before + SettingValues.count(value), from);
        if (!words.equals(List.of("all"))) {
          ledger.rule(
              from, Verdict.approximated("it is one pool for all hosts, not only for those named"));
        }
      }
    }
    ledger.ruleIfUnused(
        from,
        Verdict.dropped(
            "the site has no such hosts", "Add lsf.cluster's hosts, and convert again."));
  }
}
