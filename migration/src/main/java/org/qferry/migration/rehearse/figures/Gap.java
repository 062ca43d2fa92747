package org.qferry.migration.rehearse.figures;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.qferry.model.source.Origin;

/**
 * Something that the rehearsal does not model, or had to assume.
 *
 * @param jobs how many it concerns, if that is known
 */
public record Gap(Area area, String what, @Nullable SourceLine setting, @Nullable Long jobs) {
  /** In the order of the report. */
  public enum Area {
    OLD_POLICY("In the old policy"),
    NEW_POLICY("In the new policy"),
    CONVERSION("Changed by the conversion, and replayed as changed"),
    LOGS("In the logs"),
    ALWAYS("In any rehearsal");

    private final String heading;

    Area(String heading) {
      this.heading = heading;
    }

    public String heading() {
      return heading;
    }
  }

  public static Gap of(Area area, String what, Optional<Origin> setting) {
    return new Gap(area, what, SourceLine.of(setting), null);
  }

  public static Gap ofJobs(String what, long jobs) {
    return new Gap(Area.LOGS, what, null, jobs);
  }
}
