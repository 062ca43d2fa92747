package org.qferry.cluster.format;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One line of a format's list: {@code STORED_NAME JAVA_CLASS MEMBER...}. A member is a record's
 * component or an enum's constant:
 *
 * <pre>
 * name           is stored under its Java name
 * stored=java    has been renamed in Java
 * name?JSON      came later, so older values get this
 * *=java         is the constant for any name that is not listed
 * -name          is there in older values, and is passed over
 * </pre>
 */
record StoredType(String name, String javaClass, List<Member> members, Set<String> retired) {
  record Member(String stored, String java, Optional<String> ifAbsent) {}

  static StoredType parse(String line) {
    List<String> words = List.of(line.strip().split(" +"));
    List<Member> members = new ArrayList<>();
    Set<String> retired = new HashSet<>();
    for (String word : words.subList(2, words.size())) {
      String[] parts = word.split("\\?", 2);
      String[] names = parts[0].split("=");
      if (word.startsWith("-")) {
        retired.add(word.substring(1));
      } else {
        members.add(
            new Member(names[0], names[names.length - 1], Stream.of(parts).skip(1).findFirst()));
      }
    }
    return new StoredType(
        words.get(0),
        (words.get(1).startsWith("java.") ? "" : "org.qferry.") + words.get(1),
        members,
        retired);
  }

  /** What tells it from the other members of a sealed type. */
  String tag() {
    return name.substring(name.lastIndexOf('.') + 1);
  }

  /** Fails unless the list has just these members. */
  void check(List<String> inJava) {
    List<String> listed = members.stream().map(Member::java).toList();
    if (!new HashSet<>(listed).equals(new HashSet<>(inJava))) {
      throw new IllegalStateException(
          javaClass + " has " + inJava + ", and the stored format lists " + listed);
    }
  }
}
