package org.qferry.shims.text;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Names and values for a listing, in order. One that has no value is left out. */
public class Attributes {
  private final Map<String, String> values = new LinkedHashMap<>();

  public Attributes put(String name, Optional<?> value) {
    value.ifPresent(present -> put(name, present));
    return this;
  }

  public Attributes put(String name, Object value) {
    values.put(Text.plain(name), Text.plain(value.toString()));
    return this;
  }

  public Map<String, String> map() {
    return values;
  }
}
