package org.qferry.server.zone;

import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;

/**
 * A zone's offsets from UTC through time.
 *
 * @param changes the offset from each of these epoch seconds on
 */
record Offsets(ZoneOffset first, NavigableMap<Long, ZoneOffset> changes) {
  ZoneRules rules() {
    List<ZoneOffsetTransition> transitions = new ArrayList<>();
    ZoneOffset before = first;
    for (Map.Entry<Long, ZoneOffset> change : changes.entrySet()) {
      if (!change.getValue().equals(before)) {
        transitions.add(
            ZoneOffsetTransition.of(
                LocalDateTime.ofEpochSecond(change.getKey(), 0, before),
                before,
                change.getValue()));
        before = change.getValue();
      }
    }
    return ZoneRules.of(first, first, List.of(), transitions, List.of());
  }
}
