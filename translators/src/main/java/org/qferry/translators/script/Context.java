package org.qferry.translators.script;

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
 */
public record Context(
    Environment environment,
    ZonedDateTime now,
    Optional<Site> site,
    Predicate<String> isDirectory,
    boolean submitting) {

  public static Context toSubmit(
      Environment environment,
      ZonedDateTime now,
      Optional<Site> site,
      Predicate<String> isDirectory) {
    return new Context(environment, now, site, isDirectory, true);
  }

  public static Context toExamine(
      Environment environment,
      ZonedDateTime now,
      Optional<Site> site,
      Predicate<String> isDirectory) {
    return new Context(environment, now, site, isDirectory, false);
  }

  /** What a size with no suffix means to LSF, if the site says. */
  public Optional<Memory> bareSizeUnit() {
    return site.flatMap(known -> known.get(Site.BARE_SIZE_UNIT));
  }
}
