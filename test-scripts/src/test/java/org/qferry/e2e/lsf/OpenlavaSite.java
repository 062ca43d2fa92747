package org.qferry.e2e.lsf;

import org.qferry.e2e.TestSite;

/** The recorded Openlava site: a master, and n01 to n03 with four slots each. */
final class OpenlavaSite {
  private OpenlavaSite() {}

  /**
   * @param edits bash lines that change the site's files, run in their directory
   */
  static void start(TestSite site, String edits) {
    site.sh(
        "cp -r '%s' site; (cd site\n%s\n); qferry start --site site"
            .formatted(
                TestSite.CHECKOUT.resolve("test-scripts/conformance/openlava/site"),
                edits.isEmpty() ? ":" : edits));
  }
}
