package org.qferry.server.zone;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;
import java.time.zone.ZoneRulesProvider;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/**
 * Makes a {@link ZoneId} of any rules. Java has them only from a provider, under a name that is
 * registered for ever, so a name for each TZ would let callers fill the server's memory. But a
 * ZoneId keeps the rules that it was made with, and one name can serve them all. Zones of one name
 * are equal, so two that may meet in one calculation need a provider each.
 */
final class AdHocZones extends ZoneRulesProvider {
  static final AdHocZones OF_CALLERS = registered("TZ/caller");
  static final AdHocZones OF_THIS_PROCESS = registered("TZ/process");

  private final String name;
  private ZoneRules latest = ZoneOffset.UTC.getRules();

  private AdHocZones(String name) {
    this.name = name;
  }

  private static AdHocZones registered(String name) {
    AdHocZones provider = new AdHocZones(name);
    registerProvider(provider);
    return provider;
  }

  synchronized ZoneId of(ZoneRules rules) {
    latest = rules;
    return ZoneId.of(name);
  }

  @Override
  protected Set<String> provideZoneIds() {
    return Set.of(name);
  }

  @Override
  protected synchronized ZoneRules provideRules(String zoneId, boolean forCaching) {
    return latest;
  }

  @Override
  protected NavigableMap<String, ZoneRules> provideVersions(String zoneId) {
    return new TreeMap<>();
  }
}
