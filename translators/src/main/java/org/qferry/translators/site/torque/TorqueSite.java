package org.qferry.translators.site.torque;

import org.qferry.translators.site.files.SiteFiles;
import org.qferry.translators.site.inventory.Inventory;
import org.qferry.translators.site.reading.SiteDraft;

/** Reads a site of this system. */
public final class TorqueSite {
  private TorqueSite() {}

  public static void read(SiteFiles files, SiteDraft draft) {
    Inventory.read(files, draft);
  }
}
