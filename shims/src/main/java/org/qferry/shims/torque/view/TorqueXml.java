package org.qferry.shims.torque.view;

import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** Torque's XML: one line, with {@code a.b = c} nested as {@code <a><b>c</b></a>}. */
public final class TorqueXml {
  private TorqueXml() {}

  /**
   * @param idName the element that holds an item's id, which comes first
   */
  public static <T> String of(
      String kind,
      String idName,
      List<T> items,
      Function<T, String> id,
      Function<T, Map<String, String>> attributes) {
    StringWriter text = new StringWriter();
    try {
      XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
      xml.writeStartElement("Data");
      for (T item : items) {
        xml.writeStartElement(kind);
        write(Map.of(idName, id.apply(item)), xml);
        write(attributes.apply(item), xml);
        xml.writeEndElement();
      }
      xml.writeEndElement();
      xml.close();
    } catch (XMLStreamException e) {
      throw new IllegalStateException(e);
    }
    return text.toString();
  }

  private static void write(Map<String, String> attributes, XMLStreamWriter xml)
      throws XMLStreamException {
    String open = "";
    for (Map.Entry<String, String> attribute : attributes.entrySet()) {
      String[] names = attribute.getKey().split("\\.", 2);
      open = switchGroup(open, names.length == 2 ? names[0] : "", xml);
      // A site-made resource's name is a user's text too.
      xml.writeStartElement(names[names.length - 1].replaceAll("^[^A-Za-z_]|[^\\w.-]|^$", "_"));
      xml.writeCharacters(attribute.getValue().replaceAll("[\\uFFFE\\uFFFF]", "?"));
      xml.writeEndElement();
    }
    switchGroup(open, "", xml);
  }

  private static String switchGroup(String open, String next, XMLStreamWriter xml)
      throws XMLStreamException {
    if (!next.equals(open) && !open.isEmpty()) {
      xml.writeEndElement();
    }
    if (!next.equals(open) && !next.isEmpty()) {
      xml.writeStartElement(next);
    }
    return next;
  }
}
