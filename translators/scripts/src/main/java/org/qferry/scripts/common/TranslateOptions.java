package org.qferry.scripts.common;

import java.time.ZonedDateTime;
import java.util.Optional;
import java.util.function.Predicate;
import org.qferry.dialects.Profiles;
import org.qferry.dialects.profile.Trait;
import org.qferry.dialects.script.Context;
import org.qferry.model.Dialect;
import org.qferry.model.Environment;
import org.qferry.model.quantity.Memory;
import org.qferry.model.site.Site;

/**
 * What the person translating knows, and wants.
 *
 * @param home where a user's home directory is, with {@code %u} for the user
 * @param bareSizeUnit what LSF's sizes without a suffix mean, whatever the site says
 * @param dialect of scripts that have no directives to tell it
 * @param keepBody define the old variables, and change nothing below the header
 */
public record TranslateOptions(
    Optional<Site> site,
    Optional<String> home,
    Optional<Memory> bareSizeUnit,
    Optional<Dialect> dialect,
    boolean keepBody,
    ZonedDateTime now) {

  public static TranslateOptions usual(ZonedDateTime now) {
    return new TranslateOptions(
        Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty(), false, now);
  }

  /** With nothing chosen but the site, as a submit command has it. */
  public static TranslateOptions at(Site site, ZonedDateTime now) {
    return new TranslateOptions(
        Optional.of(site), Optional.empty(), Optional.empty(), Optional.empty(), false, now);
  }

  public boolean knowsLsfUnit() {
    return bareSizeUnit.isPresent()
        || site.filter(known -> Profiles.has(known, Trait.SITE_SETS_SIZE_UNIT)).isPresent();
  }

  /** The translator's own variables must not shape a job that others will submit. */
  public Context context(Predicate<String> isDirectory) {
    Context context = Context.toExamine(Environment.EMPTY, now, site, isDirectory);
    return bareSizeUnit.map(context::withBareSizeUnit).orElse(context);
  }
}
