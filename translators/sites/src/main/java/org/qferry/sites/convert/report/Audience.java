package org.qferry.sites.convert.report;

import java.util.Locale;
import org.qferry.model.site.Written;

/** Whose jobs a point of the report bears on, from the most to the fewest. */
public enum Audience {
  EVERYONE("Every job"),
  QUEUE("The jobs of one queue"),
  PARTY("The jobs of one group, project, QOS or user"),
  NODE("The jobs on some nodes"),
  NOBODY("No job");

  private final String heading;

  Audience(String heading) {
    this.heading = heading;
  }

  public String heading() {
    return heading;
  }

  /** By what it is set on. */
  static Audience of(Written setting) {
    if (setting.subject().matches("|DEFAULT|default")) {
      return EVERYONE;
    }
    return switch (setting.section().toLowerCase(Locale.ROOT)) {
      case "queue", "classcfg", "partitionname" -> QUEUE;
      case "usercfg", "groupcfg", "accountcfg", "qoscfg", "user", "usergroup", "limit" -> PARTY;
      case "node",
          "nodecfg",
          "nodename",
          "mom",
          "host",
          "lshosts",
          "slurmd -c",
          "srcfg",
          "gres.conf" ->
          NODE;
      default -> EVERYONE;
    };
  }
}
