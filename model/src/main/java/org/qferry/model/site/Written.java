package org.qferry.model.site;

import org.qferry.model.source.Span;

/**
 * One setting as its file has it, for reports and for commands that print a site back.
 *
 * @param section the kind of thing that it is set on, in the file's own terms: {@code queue},
 *     {@code USERCFG}
 * @param subject the name of that thing; empty if there is only one
 */
public record Written(String section, String subject, String name, String value, Span place) {
  public Written withValue(String other) {
    return new Written(section, subject, name, other, place);
  }
}
