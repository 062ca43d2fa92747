package org.qferry.migration.verify.check;

import java.util.Optional;
import org.qferry.dialects.SiteReading;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Span;

/**
 * A line of a site's files, or the command that stands for one in Slurm's database.
 *
 * @param place such as {@code maui.cfg:12}
 */
public record Citation(String place, String text) {
  static Optional<Citation> of(Origin origin, SiteReading site) {
    return origin instanceof Span span
        ? Optional.of(
            new Citation(site.relative(span.path()) + ":" + span.line(), span.lineText().strip()))
        : Optional.empty();
  }
}
