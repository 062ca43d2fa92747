package org.qferry.dialects.lsf.site;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.dialects.site.reading.SettingsDraft;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Written;

/** A queue's HOSTS and USERS. */
record QueueMembers(SiteDraft draft, Groups hostGroups, Groups userGroups) {
  private static final Pattern PREFERENCE = Pattern.compile("(.+?)(?:\\+([0-9]{0,9}))?!?");

  /** {@code fast+2 rack1+1 others ~n03}: the preferred come first. */
  void hosts(SettingsDraft<Queue> queue, Written setting) throws SyntaxException {
    Map<Integer, List<String>> byLevel = new TreeMap<>(Comparator.reverseOrder());
    for (String word : SettingValues.listed(setting.value())) {
      Matcher host = PREFERENCE.matcher(word);
      if (host.matches()) {
        int level =
            host.group(2) == null
                ? 0
                : host.group(2).isEmpty() ? 1 : Integer.parseInt(host.group(2));
        byLevel.computeIfAbsent(level, unused -> new ArrayList<>()).add(host.group(1));
      }
    }
    List<String> words = byLevel.values().stream().flatMap(List::stream).toList();
    if (words.equals(List.of("all"))) {
      queue.unset(Queue.NODES, setting.place());
      return;
    }
    draft.setNodes(
        queue, Queue.NODES, hostGroups.resolve(words, setting.place()).names(), setting.place());
    if (byLevel.size() > 1) {
      queue
          .ledger()
          .rule(
              setting.place(),
              Verdict.approximated("a partition has no preferred nodes")
                  .withRemedy("Give them a lower Weight."));
    }
  }

  void users(SettingsDraft<Queue> queue, Written setting) throws SyntaxException {
    Groups.Members users =
        userGroups.resolve(SettingValues.listed(setting.value()), setting.place());
    if (!users.excluded().isEmpty()) {
      queue.set(Queue.DENIED_USERS, users.excluded(), setting.place());
    }
    if (users.everyone()) {
      queue.asSlurmDoes(setting.place());
      return;
    }
    List<String> unixGroups =
        users.names().stream()
            .filter(name -> name.endsWith("/"))
            .map(name -> name.replace("/", ""))
            .toList();
    queue.set(
        Queue.USERS,
        users.names().stream().filter(name -> !name.endsWith("/")).toList(),
        setting.place());
    if (!unixGroups.isEmpty()) {
      queue.set(Queue.GROUPS, unixGroups, setting.place());
      queue.set(Queue.USERS_OR_GROUPS, true, setting.place());
    }
  }
}
