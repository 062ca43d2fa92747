package org.qferry.shims.torque.view;

import java.io.StringWriter;
import java.util.Map;
import java.util.stream.Stream;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** Torque's XML: one line, with {@code a.b = c} nested as {@code <a><b>c</b></a>}. */
public final class TorqueXml {
  private TorqueXml() {}

  public static String of(String kind, Stream<Map<String, String>> records) {
    StringWriter text = new StringWriter();
    try {
      XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
      xml.writeStartElement("Data");
      for (Map<String, String> attributes : records.toList()) {
        xml.writeStartElement(kind);
        write(attributes, xml);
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
      String group = names.length == 2 ? names[0] : "";
      if (!group.equals(open)) {
        if (!open.isEmpty()) {
          xml.writeEndElement();
        }
        if (!group.isEmpty()) {
          xml.writeStartElement(group);
        }
        open = group;
      }
      // A site-made resource's name is a user's text too.
      xml.writeStartElement(names[names.length - 1].replaceAll("^[^A-Za-z_]|[^\\w.-]|^$", "_"));
      xml.writeCharacters(attribute.getValue().replaceAll("[\\uFFFE\\uFFFF]", "?"));
      xml.writeEndElement();
    }
    if (!open.isEmpty()) {
      xml.writeEndElement();
    }
  }
}
