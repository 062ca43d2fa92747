package org.qferry.cluster;

import java.io.IOException;
import java.util.List;
import org.qferry.model.site.Site;

/** Where a site is read from. */
public interface SiteSource {
  /** Tells sites apart: the changes made to one are not applied to another. */
  String name();

  /**
   * Fails with the findings as its message if the site cannot be run.
   *
   * @param commands the texts of {@link SiteChange.Commands}, to be read after the site's files
   */
  Site read(List<String> commands) throws IOException;
}
