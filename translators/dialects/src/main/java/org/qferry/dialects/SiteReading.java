package org.qferry.dialects;

import java.util.List;
import org.qferry.dialects.site.files.SiteFiles;
import org.qferry.dialects.site.ledger.Ledger;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.site.Site;
import org.qferry.model.source.Origin;

/**
 * A site, and how it was read.
 *
 * @param ledger every setting of its files; rule on a {@link Ledger#copy copy}
 * @param root the directory that the files' names start with, with its final slash; or nothing
 */
public record SiteReading(Site site, Ledger ledger, SiteFiles files, String root) {
  /** What was wrong with the files, or left unread. */
  public List<Diagnostic> diagnostics() {
    return ledger.diagnostics();
  }

  /** Whether any of the files was one of a known system. */
  public boolean isSite() {
    return site.dialect().isPresent();
  }

  /** The place of a finding that is about no one file. */
  public Origin wholeSite() {
    return new Origin.WholeFile(root.isEmpty() ? "." : root);
  }

  /** A file's name within the site, which does not depend on where the site is kept. */
  public String relative(String path) {
    return path.startsWith(root) ? path.substring(root.length()) : path;
  }

  /** The {@link #relative} name of the file that a place is in; a dot for the site as a whole. */
  public String fileOf(Origin place) {
    String name = relative(place.source());
    return name.isEmpty() ? "." : name;
  }
}
