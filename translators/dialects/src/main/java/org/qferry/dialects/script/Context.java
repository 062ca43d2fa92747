package org.qferry.dialects.script;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Optional;
import java.util.function.Predicate;
import org.qferry.model.Environment;
import org.qferry.model.quantity.Memory;
import org.qferry.model.site.Site;

/**
 * All that a reader knows of the world.
 *
 * @param isDirectory is given an absolute path, or one relative to where the job is submitted
 * @param submitting the job is to run now, so refuse what the old command would. Otherwise it is
 *     being examined, perhaps far from its site, and what may be that site's own is a warning.
 * @param bareSizeUnit what a size with no suffix means to LSF, if that is known
 */
public record Context(
    Environment environment,
    ZonedDateTime now,
    Optional<Site> site,
    Predicate<String> isDirectory,
    boolean submitting,
    Optional<Memory> bareSizeUnit) {

  /** For a value that stands by itself, such as a queue's default. */
  public static final Context NOWHERE =
      toExamine(
          Environment.EMPTY, Instant.EPOCH.atZone(ZoneOffset.UTC), Optional.empty(), path -> false);

  public static Context toSubmit(
      Environment environment,
      ZonedDateTime now,
      Optional<Site> site,
      Predicate<String> isDirectory) {
    return new Context(environment, now, site, isDirectory, true, unitOf(site));
  }

  public static Context toExamine(
      Environment environment,
      ZonedDateTime now,
      Optional<Site> site,
      Predicate<String> isDirectory) {
    return new Context(environment, now, site, isDirectory, false, unitOf(site));
  }

  /** As at a site where LSF's sizes without a suffix mean this. */
  public Context withBareSizeUnit(Memory unit) {
    return new Context(environment, now, site, isDirectory, submitting, Optional.of(unit));
  }

  private static Optional<Memory> unitOf(Optional<Site> site) {
    return site.flatMap(known -> known.get(Site.BARE_SIZE_UNIT));
  }
}
