package org.qferry.dialects.torque.maui;

import java.util.Map;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.site.reading.BadValue;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.dialects.site.reading.SettingsDraft;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.model.site.Placing;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.Written;

/** What maui.cfg's policies for backfill and for the choice of nodes mean. */
final class PlacementPolicies {
  private PlacementPolicies() {}

  static void backfill(SettingsDraft<Site> site, Written setting) throws BadValue {
    String policy = SettingValues.upper(setting.value());
    if (!policy.matches("FIRSTFIT|ON|BESTFIT|GREEDY|PREEMPT|NONE|OFF")) {
      throw new BadValue("expected FIRSTFIT, BESTFIT, GREEDY, PREEMPT or NONE");
    }
    site.set(
        Placing.PASSING,
        policy.matches("NONE|OFF") ? Placing.Passing.NEVER : Placing.Passing.BACKFILL,
        setting.place());
    if (policy.matches("BESTFIT|GREEDY|PREEMPT")) {
      site.ledger()
          .rule(
              setting.place(),
              Verdict.approximated(
                  "jobs are backfilled in order of priority, not by how well they fit"));
    }
  }

  static void reservationPolicy(SettingsDraft<Site> site, Written setting) throws BadValue {
    if (SettingValues.choice(
        setting.value(), Map.of("CURRENTHIGHEST", false, "HIGHEST", false, "NEVER", true))) {
      site.set(Placing.PASSING, Placing.Passing.ALWAYS, setting.place());
    } else if (setting.value().equalsIgnoreCase("HIGHEST")) {
      site.ledger()
          .rule(
              setting.place(),
              Verdict.approximated(
                  "a job loses its planned start when another passes it in priority"));
    } else {
      site.asSlurmDoes(setting.place());
    }
  }

  static void nodeChoice(SettingsDraft<Site> site, Written setting) {
    String policy = SettingValues.upper(setting.value());
    Placing.NodeChoice choice =
        switch (policy) {
          case "MINRESOURCE" -> Placing.NodeChoice.SMALLEST_FIRST;
          case "CPULOAD", "MINLOAD", "MAXBALANCE" -> Placing.NodeChoice.LEAST_LOADED;
          case "CONTIGUOUS" -> Placing.NodeChoice.BEST_FIT;
          default -> Placing.NodeChoice.IN_ORDER;
        };
    site.set(Placing.NODE_CHOICE, choice, setting.place());
    if (!policy.matches("MINRESOURCE|CONTIGUOUS|FIRSTAVAILABLE")) {
      site.ledger()
          .rule(
              setting.place(),
              Verdict.approximated(
                  choice == Placing.NodeChoice.LEAST_LOADED
                      ? "the node with the most free CPUs is taken"
                      : "nodes are taken by their Weight"));
    }
  }

  static void nodeAccess(Written setting, SiteDraft draft) throws BadValue {
    switch (SettingValues.upper(setting.value())) {
      case "SHARED" -> draft.site().unset(Placing.UNIT, setting.place());
      case "SINGLEJOB", "DEDICATED" ->
          draft.site().set(Placing.UNIT, Placing.Unit.NODE, setting.place());
      case "SINGLETASK" -> {
        draft.site().set(Placing.UNIT, Placing.Unit.NODE, setting.place());
        draft
            .ledger()
            .rule(
                setting.place(),
                Verdict.approximated(
                        "a job has its nodes to itself, but may run several tasks on each")
                    .withRemedy("Have jobs give --ntasks-per-node=1."));
      }
      case "SINGLEUSER", "UNIQUEUSER" -> {
        draft.queues().forEach(queue -> queue.set(Queue.ONE_USER_PER_NODE, true, setting.place()));
        draft
            .ledger()
            .ruleIfUnused(
                setting.place(),
                Verdict.dropped(
                    "the site's queues are not known", "Add ExclusiveUser=YES to each partition."));
      }
      default -> throw new BadValue("expected SHARED, SINGLEJOB, SINGLETASK or SINGLEUSER");
    }
  }

  static void nodeMatch(SettingsDraft<Site> site, Written setting) {
    if (SettingValues.upper(setting.value()).contains("EXACTNODE")) {
      site.set(Placing.EXACT_NODE_COUNTS, true, setting.place());
    } else {
      site.ledger()
          .rule(
              setting.place(),
              Verdict.dropped(
                  "a job may use a node with more CPUs than it asks for",
                  "Give each size of node a partition."));
    }
  }
}
