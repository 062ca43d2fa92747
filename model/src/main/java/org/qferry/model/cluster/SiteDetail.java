package org.qferry.model.cluster;

/** How much of a site to ask a back end for again. */
public enum SiteDetail {
  WITHOUT_LIMITS,
  /** Those on jobs together, which another daemon may keep. */
  WITH_LIMITS
}
