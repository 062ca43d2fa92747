package org.qferry.model.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class SettingsTest {
  private static final Origin HERE = new Origin.Default("the test");

  /** They share an id, and are different keys all the same. */
  private static final List<Key<Object, Integer>> KEYS =
      IntStream.range(0, 8).mapToObj(i -> new Key<Object, Integer>("key")).toList();

  @Property(seed = "1", tries = 300)
  void behavesAsAnOrderedMapAndLeavesItsSourcesAlone(
      @ForAll List<@IntRange(max = 99) Integer> weaker,
      @ForAll List<@IntRange(max = 99) Integer> stronger,
      @ForAll @IntRange(max = 7) int removed) {
    Settings<Object> first = settingsOf(weaker);
    Settings<Object> both = first.overlaidWith(settingsOf(stronger)).without(KEYS.get(removed));

    var expected = mapOf(weaker);
    expected.putAll(mapOf(stronger));
    expected.remove(KEYS.get(removed));
    assertThat(both.entries()).containsExactlyEntriesOf(expected);
    for (Key<Object, Integer> key : KEYS) {
      assertThat(both.sourced(key)).isEqualTo(Optional.ofNullable(expected.get(key)));
    }
    assertThat(first.entries()).containsExactlyEntriesOf(mapOf(weaker));
  }

  @Property(seed = "1", tries = 300)
  void isEqualExactlyWhenTheSameThingsAreSet(@ForAll List<@IntRange(max = 11) Integer> values) {
    List<Integer> reversed = new ArrayList<>(values);
    Collections.reverse(reversed);

    if (mapOf(values).equals(mapOf(reversed))) {
      assertThat(settingsOf(values))
          .isEqualTo(settingsOf(reversed))
          .hasSameHashCodeAs(settingsOf(reversed));
    } else {
      assertThat(settingsOf(values)).isNotEqualTo(settingsOf(reversed));
    }
  }

  private static Key<Object, Integer> keyFor(int value) {
    return KEYS.get(value % KEYS.size());
  }

  private static Settings<Object> settingsOf(List<Integer> values) {
    Settings<Object> settings = Settings.none();
    for (int value : values) {
      settings = settings.with(keyFor(value), value, HERE);
    }
    return settings;
  }

  private static Map<Key<Object, ?>, Sourced<?>> mapOf(List<Integer> values) {
    Map<Key<Object, ?>, Sourced<?>> map = new LinkedHashMap<>();
    values.forEach(value -> map.put(keyFor(value), new Sourced<>(value, HERE)));
    return map;
  }
}
