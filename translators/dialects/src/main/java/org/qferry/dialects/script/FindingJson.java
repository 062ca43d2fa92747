package org.qferry.dialects.script;

import java.util.LinkedHashMap;
import java.util.Map;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Span;

/** Findings and origins as maps that Jackson writes. The shapes are in docs/scripts.md. */
public final class FindingJson {
  private FindingJson() {}

  public static Map<String, Object> of(Diagnostic finding) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("severity", finding.severity().toString());
    json.put("code", finding.code());
    json.put("message", finding.message());
    finding.remedy().ifPresent(remedy -> json.put("remedy", remedy));
    json.put("origin", origin(finding.place()));
    return json;
  }

  public static Map<String, Object> origin(Origin origin) {
    Map<String, Object> json = new LinkedHashMap<>();
    if (origin instanceof Span span) {
      json.put("file", span.path());
      json.put("line", span.line());
      json.put("column", span.column());
    } else if (origin instanceof Origin.WholeFile file) {
      json.put("file", file.path());
    } else if (origin instanceof Origin.CommandLine line) {
      json.put("option", line.option());
    } else if (origin instanceof Origin.Variable variable) {
      json.put("variable", variable.name());
    } else {
      json.put("default", ((Origin.Default) origin).of());
    }
    return json;
  }
}
