package org.qferry.model.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextTest {
  @ParameterizedTest
  @CsvSource({
    "a,a,true",
    "a,ab,false",
    "a*,a,true",
    "*,'',true",
    "gpu*,gpu01,true",
    "*01,gpu01,true",
    "g*u*1,gpu01,true",
    "ab*bc,abc,false",
    "a*b*b,ab,false",
    "a*a,a,false",
    "a*c*e,abcde,true",
    "n.*,n01,false",
    "b*,ab,false"
  })
  void aStarStandsForAnyText(String pattern, String name, boolean matches) {
    assertThat(new Wildcard(pattern).matches(name)).isEqualTo(matches);
  }

  @Test
  void runsOfNumbersAreJoined() {
    assertThat(Ranges.of(List.of(0, 1, 2, 3, 8, 200, 201))).isEqualTo("0-3,8,200-201");
    assertThat(Ranges.of(List.of())).isEmpty();
  }
}
