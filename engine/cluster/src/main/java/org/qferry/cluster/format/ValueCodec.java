package org.qferry.cluster.format;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;

/** Writes and reads the values of one Java type. */
interface ValueCodec {
  void write(Object value, JsonGenerator json) throws IOException;

  /** Fails on anything that {@link #write} would not have written, or that the type refuses. */
  Object read(JsonNode json) throws JsonProcessingException;

  /** What the format calls the type. */
  String name();

  /**
   * Adds a line for each name that is stored within a value, and returns the codecs of their
   * values. It fails if the Java type is not as the format's list has it.
   */
  default List<ValueCodec> describe(Collection<String> lines) {
    return List.of();
  }

  static JsonProcessingException malformed(String why) {
    return JsonMappingException.from((JsonParser) null, why);
  }

  default JsonNode expect(JsonNode json, Predicate<JsonNode> test) throws JsonProcessingException {
    if (!test.test(json)) {
      throw malformed("a value of the wrong kind stands for " + name());
    }
    return json;
  }
}
